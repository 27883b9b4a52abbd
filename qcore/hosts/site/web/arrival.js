// Runs before anything is drawn. It is no module, since a page that was opened as a file may load none.

const address = new URLSearchParams(location.search);
const isEmbedded = address.get("embed") === "true";
document.documentElement.toggleAttribute("data-embed", isEmbedded);

// The page holds a new visitor's first frame. A link will show something else.
address.delete("embed");
address.delete("embed_options");
document.documentElement.toggleAttribute("data-link", String(address) !== "");

// While parsing, so that the preview never shows in the wrong layout.
const parsing = new MutationObserver(() => {
  const preview = document.querySelector(".site-preview");
  if (!preview) return;
  preview.toggleAttribute("data-embedded", isEmbedded);
  parsing.disconnect();
});
parsing.observe(document.documentElement, { childList: true, subtree: true });

if (location.protocol === "file:") {
  addEventListener("DOMContentLoaded", () => {
    document.querySelector(".site-status span").textContent =
      "A browser runs this site only from a web server. To try it, run python3 -m http.server in its folder.";
  });
}
