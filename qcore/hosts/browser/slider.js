// Knows which slider a pointer holds. `:active` would not do, since Firefox does not match it during a drag.

export class SliderGrip {
  slider = null;
  #root;

  constructor(root) {
    this.#root = root;
  }

  /** What stands beside a slider changes with its value, and must not stretch it under the pointer. */
  take(slider) {
    this.slider = slider;
    this.#root.style.setProperty("--held-slider", widthOf(slider));
    this.#root.style.setProperty("--held-timeline", widthOf(slider.closest(".timeline")));
    this.#root.toggleAttribute("data-sliding", true);
  }

  /** Gives the slider that was held, if any. */
  release() {
    const { slider } = this;
    this.slider = null;
    this.#root.toggleAttribute("data-sliding", false);
    return slider;
  }
}

function widthOf(element) {
  return `${element.getBoundingClientRect().width}px`;
}
