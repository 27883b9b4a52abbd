// The line at the foot of the page that tells of a wait, and offers to end it.

const PATIENCE_MS = 1000;

export class Status {
  #box;
  #text;
  #button;
  #timer = null;
  #isStarting = true; // the page itself says so
  #hasFailed = false;

  constructor(box, onStop) {
    this.#box = box;
    this.#text = box.querySelector("span");
    this.#button = box.querySelector("button");
    this.#button.addEventListener("click", () => (this.#hasFailed ? location.reload() : onStop()));
  }

  wait() {
    if (!this.#isStarting) this.#timer ??= setTimeout(() => this.#say("Working…", "Stop"), PATIENCE_MS);
  }

  reach(step) {
    clearTimeout(this.#timer);
    this.#say(`Working: at step ${step.toLocaleString("en")}`, "Stop");
  }

  rest(advice) {
    this.#isStarting = false;
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#say(advice);
  }

  fail(reason) {
    this.#say(`Python cannot run. ${reason}`, "Try again");
    this.#hasFailed = true;
  }

  #say(text, action = "") {
    if (this.#hasFailed) return;
    this.#box.hidden = !text;
    this.#button.hidden = !action;
    if (this.#text.textContent !== text) this.#text.textContent = text;
    // Writing it again would lose a click that has begun.
    if (this.#button.textContent !== action) this.#button.textContent = action;
  }
}
