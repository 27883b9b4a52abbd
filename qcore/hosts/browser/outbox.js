// The one ordered queue of events. A host may lose messages, so each repeats all that is unanswered.

export class Outbox {
  visit = newVisitName();
  seen = 0; // the number of the last frame shown
  lastAddedAt = 0;
  #send;
  #opening;
  #events = [];
  #added = 0;
  #handled = 0;
  #turn = Promise.resolve();

  constructor(send, opening) {
    this.#send = send;
    this.#opening = opening;
  }

  get isWaiting() {
    return this.#handled < this.#added;
  }

  /** `event` may be a promise, as for a file that is still being read. Later events wait for it. */
  add(event, page) {
    this.#added += 1;
    const id = this.#added;
    this.lastAddedAt = performance.now();
    this.#inTurn(async () => {
      this.#events.push({ ...(await event), id, page });
      await this.#post();
    });
  }

  flush() {
    this.#inTurn(() => this.#post());
  }

  /** The server has forgotten us. It gets the backup, and then the events that it never answered. */
  beginVisit() {
    this.visit = newVisitName();
    this.seen = 0;
    this.flush();
  }

  acknowledge(frame) {
    this.seen = frame.number;
    this.#handled = Math.max(this.#handled, frame.handled);
    this.#events = this.#events.filter((event) => event.id > this.#handled);
  }

  #inTurn(work) {
    this.#turn = this.#turn.then(work).catch(reportError);
  }

  async #post() {
    const opening = this.seen === 0 ? await this.#opening() : undefined;
    this.#send({ visit: this.visit, seen: this.seen, events: [...this.#events], opening });
  }
}

function newVisitName() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
