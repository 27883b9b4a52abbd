// Copies text. A page on plain http, as in a class, has no `navigator.clipboard`, and a frame may be refused it.

/** Call this during a click. Resolves to whether it worked. */
export async function copyText(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyBySelecting(text, button);
  }
}

function copyBySelecting(text, button) {
  const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  box.style.cssText = "position: fixed; opacity: 0";
  button.after(box);
  box.select();
  const isCopied = document.execCommand("copy");
  button.focus({ preventScroll: true });
  box.remove();
  return isCopied;
}
