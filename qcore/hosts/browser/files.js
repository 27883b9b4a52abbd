// An upload is an event that carries a file's bytes, and a download is a frame that does. Both use base64.
import { svgOfChart } from "./figures.js";
import { pngOfSvg } from "./images.js";

const KEEP_DOWNLOAD_MS = 60_000;
const UNFINISHED_PICTURE = /^(.*\.(svg|png))\.from-(svg|chart)$/;

/** Never rejects: Python explains a file that is too large or cannot be read. */
export function readUpload(input, file) {
  const event = { act: input.dataset.act, value: file.name, size: file.size };
  if (file.size > Number(input.dataset.mostBytes)) return event;
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ ...event, data: reader.result.split(";base64,")[1] ?? "" });
    reader.onerror = () => resolve({ ...event, unreadable: true });
    reader.readAsDataURL(file);
  });
}

export async function saveDownload({ name, data }) {
  const characters = atob(data);
  const bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place += 1) bytes[place] = characters.charCodeAt(place);
  const [, pictureName, format, source] = name.match(UNFINISHED_PICTURE) ?? [];
  const content = source ? await finishPicture(new TextDecoder().decode(bytes), source, format) : bytes;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = pictureName ?? name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_DOWNLOAD_MS);
}

async function finishPicture(text, source, format) {
  const svg = source === "chart" ? await svgOfChart(JSON.parse(text)) : text;
  return format === "png" ? pngOfSvg(svg) : svg;
}
