// Turns clicks, typing and chosen files into events. A control names its act in `data-act`.
import { copyText } from "./clipboard.js";
import { readUpload } from "./files.js";
import { listenForMenus } from "./menus.js";
import { toggleSidebar } from "./sidebar.js";
import { SliderGrip } from "./slider.js";

const TEXT_BOX = "input[type=text], textarea";
const ROW_STEPS = { ArrowUp: -1, ArrowDown: 1, Enter: 1 };

export class Inputs {
  isClicking = false;
  isPaused = false; // while the page is being edited, which may blur a box
  #typing = new WeakSet(); // boxes with text that has not been reported
  #reported = new Set(); // controls whose value Python may since have tidied or refused
  #grip;
  #root;
  #stage;

  constructor(root, stage) {
    this.#grip = new SliderGrip(root);
    this.#root = root;
    this.#stage = stage;
    root.addEventListener("click", (event) => this.#onClick(event));
    root.addEventListener("input", ({ target }) => this.#onInput(target));
    root.addEventListener("change", ({ target }) => this.#onChange(target));
    root.addEventListener("focusout", ({ target }) => this.#finishTyping(target));
    root.addEventListener("keydown", (event) => this.#onKeyInBox(event));
    root.addEventListener("pointerdown", (event) => this.#onPress(event));
    listenForMenus(root);
    for (const name of ["pointerup", "pointercancel", "blur"]) {
      // The click follows the release, so wait for it.
      window.addEventListener(name, () => setTimeout(() => this.#endClick()));
    }
  }

  /** Whether a control's value is newer than any frame, and must be left alone. */
  isAhead(control) {
    return this.#typing.has(control) || this.#reported.has(control) || control === this.#grip.slider;
  }

  /** Call when every event has been answered. True if some control should now be set from the frame. */
  settle() {
    const hadReported = this.#reported.size > 0;
    this.#reported.clear();
    return hadReported;
  }

  #onPress({ target, button }) {
    this.isClicking = button === 0 && !target.matches("select, option, [type=range]");
    if (button === 0 && target.type === "range") this.#grip.take(target);
  }

  #endClick() {
    // A slider that is let go where it was taken fires no change, though the drag has moved the run.
    const slider = this.#grip.release();
    if (slider) this.#reportValue(slider, slider.value);
    this.isClicking = false;
    this.#stage.clickEnded();
  }

  #onClick({ target, clientX, clientY }) {
    const button = target.closest("button");
    const figure = target.closest("[data-figure][data-act]");
    if (button?.hasAttribute("data-sidebar-switch")) {
      toggleSidebar(this.#root);
    } else if (button?.dataset.copy) {
      const { act, copy } = button.dataset;
      const outcome = (isCopied) => ({ act: isCopied ? act : `${act}:failed`, value: button.value });
      this.#stage.report(copyText(copy, button).then(outcome));
    } else if (button) {
      // A touch on a button does not always take the focus from a box.
      this.#finishTyping(this.#root.getRootNode().activeElement);
      this.#stage.report({ act: button.dataset.act, value: button.value });
    } else if (figure?.firstChild) {
      const { x, y, width, height } = figure.firstChild.getBoundingClientRect();
      const point = [(clientX - x) / width, (clientY - y) / height];
      this.#stage.report({ act: figure.dataset.act, value: point.map((share) => share.toFixed(6)).join(" ") });
    }
  }

  #onInput(control) {
    if (control.matches(TEXT_BOX)) this.#typing.add(control);
    if (control.type === "range" && !this.#stage.isBusy()) this.#reportValue(control, control.value);
  }

  #onChange(control) {
    if (control.matches(TEXT_BOX)) {
      this.#finishTyping(control);
    } else if (control.type === "file") {
      for (const file of control.files) this.#stage.report(readUpload(control, file));
      control.value = ""; // so that the same file can be chosen again
    } else if (control.type === "checkbox") {
      this.#reportValue(control, control.checked ? "1" : "0");
    } else if (control !== this.#grip.slider) {
      this.#reportValue(control, control.value);
    }
  }

  #onKeyInBox(event) {
    const box = event.target;
    if (!box.matches(TEXT_BOX) || event.isComposing) return;
    if (event.key === "Escape") box.blur();
    if (event.key === "Enter" && (box.matches("input") || event.ctrlKey || event.metaKey)) this.#finishTyping(box);
    if (event.key === "Enter" && "enter" in box.dataset) {
      // Such a box is done with: it gives the keys back, and may name an act to follow.
      box.blur();
      if (box.dataset.enter) this.#stage.report({ act: box.dataset.enter, value: "" });
    }
    if (event.key in ROW_STEPS && box.closest("td")) {
      event.preventDefault();
      moveInColumn(box, ROW_STEPS[event.key]);
    }
  }

  #finishTyping(box) {
    if (this.isPaused || !this.#typing.delete(box)) return;
    this.#reportValue(box, box.value, true);
  }

  #reportValue(control, value, typed = false) {
    this.#reported.add(control);
    this.#stage.report({ act: control.dataset.act, value, typed });
  }
}

function moveInColumn(box, rows) {
  const cell = box.closest("td");
  const row = cell.closest("table").rows[cell.parentElement.rowIndex + rows];
  const next = row?.cells[cell.cellIndex]?.querySelector("input");
  next?.focus();
  next?.select();
}
