// Edits the page in place, so that focus, drags and CSS transitions survive and nothing flickers.
import { describeSidebar } from "./sidebar.js";
import morphdom from "./vendor/morphdom.js";

const CONTROL = "input, textarea, select";
const PART = /<!--(\w+ \d+)-->/g; // the place of a long path, which travels apart under a name such as "main 3"

export class Regions {
  #html = {};
  #root;
  #inputs;
  #figures;

  constructor(root, inputs, figures) {
    this.#root = root;
    this.#inputs = inputs;
    this.#figures = figures;
  }

  update(changed, isWaiting) {
    Object.assign(this.#html, changed);
    // Python may have refused a control's value, which changes no HTML and yet must be put back.
    const resetsControls = !isWaiting && this.#inputs.settle();
    const names = Object.keys(resetsControls ? this.#html : changed).map((name) => name.split(" ")[0]);
    const focused = this.#root.getRootNode().activeElement;
    this.#inputs.isPaused = true;
    if (names.includes("shell")) this.#morph(this.#root, this.#html.shell, resetsControls);
    for (const slot of this.#root.querySelectorAll("[data-region]")) {
      const name = slot.dataset.region;
      if (names.includes(name)) this.#morph(slot, this.#html[name], resetsControls);
    }
    if (names.includes("shell")) describeSidebar(this.#root);
    // An element that had to be moved has lost the focus.
    if (this.#root.contains(focused) && !focused.matches(":focus")) focused.focus({ preventScroll: true });
    this.#inputs.isPaused = false;
  }

  #morph(slot, html, resetsControls) {
    const fresh = document.createElement("div");
    fresh.innerHTML = html.replace(PART, (_, name) => this.#html[name]);
    morphdom(slot, fresh, {
      childrenOnly: true,
      getNodeKey: keyOf,
      onBeforeElUpdated: (old, next) => this.#needsUpdate(old, next, resetsControls),
      onBeforeElChildrenUpdated: (old) => !old.matches("[data-chart], [data-region]"),
      onNodeDiscarded: (node) => this.#figures.release(node),
    });
  }

  #needsUpdate(old, next, resetsControls) {
    if (old.matches("details")) next.open = old.open;
    if (old.matches(CONTROL) && this.#inputs.isAhead(old)) return false;
    return resetsControls || !old.isEqualNode(next);
  }
}

function keyOf(node) {
  if (!node.dataset) return undefined;
  if (node.matches(CONTROL)) return `${node.type} ${node.dataset.act}`;
  return node.dataset.figure ?? node.dataset.key;
}
