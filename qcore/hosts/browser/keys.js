// A key presses the button that names it in `aria-keyshortcuts`.

const TEXT_BOX = "textarea, input:not([type=checkbox], [type=range], [type=file]), [role=menu] *";

export function listenForKeys(root, keyTarget) {
  // Someone who tabbed to a control means to operate it. Someone who clicked it has finished with it.
  let usesMouse = false;

  function onPointer() {
    usesMouse = true;
  }

  function onChange({ target }) {
    if (usesMouse && target.matches("select")) target.blur();
  }

  function onKey(event) {
    const { target, key } = event;
    if (key === "Tab") usesMouse = false;
    if (!root.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches(TEXT_BOX) || (!usesMouse && operates(key, target))) return;
    const name = key === " " ? "Space" : key;
    const button = root.querySelector(`[aria-keyshortcuts~="${CSS.escape(name)}" i]`);
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    if (usesMouse) target.blur();
    button.click();
  }

  keyTarget.addEventListener("pointerdown", onPointer, true);
  keyTarget.addEventListener("keydown", onKey, true);
  root.addEventListener("change", onChange);
}

function operates(key, control) {
  if (key === " " && control.matches("button, summary, a, input")) return true;
  return control.matches("select") || (key.startsWith("Arrow") && control.matches("[type=range]"));
}
