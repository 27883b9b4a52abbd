// Drags parts of an SVG, by mouse, touch or keyboard. Python decides where they land, and draws them again.
//
//   data-drag  the act to report, with the place "x y" or the name of an arrow key
//   data-at    where the part is now
//   data-end   its name, for the parts that follow it
//   data-ends  on a part that follows: one name, or the two that it joins

const LEAST_PIXELS = 3;

/** Call this before any other listener for keys, which would take the arrows. */
export function listenForDrags(root, keyTarget, report) {
  let drag = null;

  function onPress(event) {
    const part = event.target.closest("[data-drag]");
    if (!part || event.button !== 0 || drag) return;
    drag = new Drag(part, event);
    part.setPointerCapture(event.pointerId);
  }

  function onMove(event) {
    if (drag?.pointerId === event.pointerId) drag.follow(event);
  }

  function onRelease(event) {
    if (drag?.pointerId !== event.pointerId) return;
    if (drag.place) report({ act: drag.act, value: drag.place.map(Math.round).join(" ") });
    drag = null;
  }

  // A press must neither scroll the page nor take the focus, which would turn the arrows from stepping to moving.
  function keepStill(event) {
    if (event.target.closest("[data-drag]")) event.preventDefault();
  }

  function onKey(event) {
    const { target, key } = event;
    if (!root.contains(target) || !target.dataset.drag || !key.startsWith("Arrow")) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    report({ act: target.dataset.drag, value: key });
  }

  root.addEventListener("pointerdown", onPress);
  root.addEventListener("pointermove", onMove);
  root.addEventListener("pointerup", onRelease);
  root.addEventListener("pointercancel", onRelease);
  root.addEventListener("mousedown", keepStill);
  root.addEventListener("touchstart", keepStill, { passive: false });
  keyTarget.addEventListener("keydown", onKey, true);
}

class Drag {
  place = null; // until the pointer has really moved
  #part;
  #svg;
  #from;
  #press;

  constructor(part, press) {
    this.act = part.dataset.drag;
    this.pointerId = press.pointerId;
    this.#part = part;
    this.#svg = part.ownerSVGElement;
    this.#from = placeOf(part);
    this.#press = press;
  }

  follow({ clientX, clientY }) {
    const box = this.#svg.getBoundingClientRect();
    const across = Math.min(box.right, Math.max(box.left, clientX)) - this.#press.clientX;
    const down = Math.min(box.bottom, Math.max(box.top, clientY)) - this.#press.clientY;
    if (!this.place && Math.hypot(across, down) < LEAST_PIXELS) return;
    const scale = this.#svg.getScreenCTM().a;
    const shift = [across / scale, down / scale];
    this.place = [this.#from[0] + shift[0], this.#from[1] + shift[1]];
    this.#part.dataset.at = this.place.join(" ");
    this.#part.setAttribute("transform", `translate(${this.place})`);
    for (const follower of this.#svg.querySelectorAll(`[data-ends~="${this.#part.dataset.end}"]`)) {
      this.#redraw(follower, shift);
    }
  }

  #redraw(follower, shift) {
    const ends = follower.dataset.ends.split(" ");
    if (ends.length === 1) {
      follower.setAttribute("transform", `translate(${shift})`);
    } else {
      // An arrowhead has only a fill, so as a line it vanishes until the next frame.
      const [one, other] = ends.map((end) => placeOf(this.#svg.querySelector(`[data-end="${end}"]`)));
      follower.setAttribute("d", `M${one}L${other}`);
    }
  }
}

function placeOf(part) {
  return part.dataset.at.split(" ").map(Number);
}
