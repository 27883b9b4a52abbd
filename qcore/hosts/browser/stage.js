// A stage shows the frames that Python sends, and reports what the visitor does. It decides nothing.
// A host makes one, puts its `root` on the page, and passes every frame to `receive`.

import { listenForDrags } from "./dragging.js";
import { Figures } from "./figures.js";
import { saveDownload } from "./files.js";
import { Inputs } from "./inputs.js";
import { listenForKeys } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Regions } from "./regions.js";

export class Stage {
  #outbox;
  #inputs;
  #regions;
  #figures;
  #memory;
  #shown = null; // the frame on screen
  #waiting = null; // a frame that must wait for the end of a click
  #tickTimer;

  /**
   * @param host.send carries a message to Python. It may lose one, if it calls `resend` afterwards.
   * @param host.memory keeps the address and the backup; see memory.js.
   * @param host.plotlyUrl is where plotly.min.js is served.
   * @param host.keyTarget hears the keys: the window, or by default the stage alone.
   */
  constructor({ send, memory, plotlyUrl, keyTarget }) {
    this.root = document.createElement("div");
    this.root.className = "stage";
    this.root.ariaBusy = true;
    this.#memory = memory;
    this.#outbox = new Outbox(send, () => memory.opening());
    this.#figures = new Figures(this.root, plotlyUrl);
    this.#inputs = new Inputs(this.root, {
      report: (event) => this.#report(event),
      isBusy: () => this.#outbox.isWaiting,
      clickEnded: () => this.#showWaiting(),
    });
    this.#regions = new Regions(this.root, this.#inputs, this.#figures);
    listenForDrags(this.root, keyTarget ?? this.root, (event) => this.#report(event));
    listenForKeys(this.root, keyTarget ?? this.root);
  }

  resend() {
    this.#outbox.flush();
  }

  receive(frame) {
    if (frame.visit !== this.#outbox.visit) return;
    const isAnotherServer = this.#outbox.seen > 0 && frame.token !== this.#shown.token;
    if (frame.unknown || isAnotherServer) {
      this.#waiting = null;
      this.#outbox.beginVisit();
    } else if (frame.number > this.#outbox.seen) {
      this.#waiting = frame;
      this.#showWaiting();
    }
  }

  #report(event) {
    clearTimeout(this.#tickTimer);
    this.root.ariaBusy = true;
    this.#outbox.add(event, this.#shown.page);
  }

  // A frame that came between the press and the release of the mouse could move the button away.
  #showWaiting() {
    if (!this.#waiting || this.#inputs.isClicking) return;
    const frame = this.#waiting;
    this.#waiting = null;
    this.#show(frame);
  }

  async #show(frame) {
    const isFirst = this.#outbox.seen === 0;
    const downloads = frame.downloads.filter((download) => download.frame > this.#outbox.seen);
    this.#shown = frame;
    this.root.dataset.page = frame.page;
    this.root.toggleAttribute("data-ticking", Boolean(frame.tick));
    this.#outbox.acknowledge(frame);
    this.#memory.update(frame, isFirst);
    this.#figures.update(frame.figures);
    this.#regions.update(frame.regions, this.#outbox.isWaiting);
    downloads.forEach(saveDownload);
    await this.#figures.draw();
    if (this.#shown !== frame) return;
    this.root.ariaBusy = this.#outbox.isWaiting;
    if (frame.working) this.#scheduleAsking(frame.tick);
    else this.#scheduleTick(frame.tick);
  }

  // Events wait for the end of a long action, and so would a tick.
  #scheduleAsking(interval) {
    clearTimeout(this.#tickTimer);
    if (interval) this.#tickTimer = setTimeout(() => this.resend(), interval);
  }

  // Only once all is answered and drawn, so that a slow computer is never buried in ticks.
  #scheduleTick(interval) {
    clearTimeout(this.#tickTimer);
    if (!interval || this.#outbox.isWaiting) return;
    const delay = interval - (performance.now() - this.#outbox.lastAddedAt);
    this.#tickTimer = setTimeout(() => this.#report({ act: "tick" }), delay);
  }
}
