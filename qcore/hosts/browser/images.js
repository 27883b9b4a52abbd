// Turns SVG into PNG, which Python cannot do in every host.

const PNG_ZOOM = 2;

export async function pngOfSvg(source) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([source], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = document.createElement("canvas");
  canvas.width = PNG_ZOOM * image.width;
  canvas.height = PNG_ZOOM * image.height;
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
