// The page's end of the line to the worker.
//
// A letter has a `text` for Python, and a `bell`: an object URL that is revoked when the next letter is sent. A busy
// worker hears no message, but it can see that its bell has gone. Shared memory would need headers of the server.
//
// A report from the worker is JSON, with one of:
//   frame    with the `page` that it was drawn for, `isAnswer` unless it came unasked, `hasJobs` and `advice`
//   step     how far a long answer has got
//   failure  why Python cannot go on

const QUICK_JOB_MS = 100;

export class Python {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #bell = null; // of the last letter
  #nextBell = newBell();
  #unanswered = 0;
  #latest;
  #frameTimer = null;
  #show;
  #status;

  constructor(show, status) {
    this.#show = show;
    this.#status = status;
    this.#worker.onmessage = ({ data }) => this.#onReport(JSON.parse(data));
    this.#worker.onerror = ({ message }) => status.fail(message ?? "Its script could not be loaded.");
  }

  send(message, page) {
    this.#unanswered += 1;
    this.#worker.postMessage({ text: JSON.stringify({ message, page }), bell: this.#nextBell });
    if (this.#bell) URL.revokeObjectURL(this.#bell);
    this.#bell = this.#nextBell;
    this.#nextBell = newBell();
    this.#status.wait();
  }

  #onReport(report) {
    if (report.failure) this.#status.fail(report.failure);
    if (report.step) this.#status.reach(report.step);
    if (report.frame) this.#onFrame(report);
  }

  #onFrame({ frame, page, isAnswer, hasJobs, advice }) {
    if (isAnswer) this.#unanswered -= 1;
    this.#status.rest(advice);
    if (this.#unanswered > 0) this.#status.wait();
    this.#latest = { frame, page };
    if (isAnswer && hasJobs && !frame.tick) {
      // A quick job is waited for, so that no progress bar flashes by.
      this.#frameTimer ??= setTimeout(() => this.#showLatest(), QUICK_JOB_MS);
    } else {
      this.#showLatest();
    }
  }

  #showLatest() {
    clearTimeout(this.#frameTimer);
    this.#frameTimer = null;
    this.#show(this.#latest.frame, this.#latest.page);
  }
}

function newBell() {
  return URL.createObjectURL(new Blob(["bell"]));
}
