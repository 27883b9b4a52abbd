// What outlives the server: the address, the tab's backup, and the values that are too long for a link.
//
// The backup is written with every frame. The address lags, and an earlier entry of the history keeps an old one.
// So the backup and the entries that show its work share a mark, and only an address without that mark is a link.
import { readStored, writeStored } from "./store.js";

const BACKUP_KEY = "qstep-backup";
const LABEL = /~h[0-9a-f]{32}/g;
const SOONEST_MS = 40; // off a step's path
const SPACING_MS = 150; // browsers ration changes of address

export class TabMemory {
  #query = null; // of the last frame
  #backup;
  #mark;
  #stored = {};
  #timer = null;
  #writtenAt = 0;
  #hostKeys;

  /** `hostKeys` are the parts of an address that belong to the host. They stay, and Python never sees them. */
  constructor(hostKeys = []) {
    this.#hostKeys = hostKeys;
    const { mark, ...backup } = readBackup();
    this.#backup = backup;
    this.#mark = mark && mark === history.state?.qstep ? mark : null;
  }

  /** What Python needs to begin a visit. */
  async opening() {
    const query = this.#mark ? null : this.#addressParts(false).join("&");
    const labels = new Set([decodeTildes(query ?? ""), ...Object.values(this.#backup)].join(" ").match(LABEL));
    const stored = await Promise.all([...labels].map((label) => this.#stored[label] || readStored(label)));
    return { query, backup: this.#backup, stored: stored.filter(Boolean) };
  }

  update(frame, isFirst) {
    if (this.#query === null) {
      this.#mark ??= crypto.getRandomValues(new Uint32Array(2)).join("-");
      markEntries(this.#mark);
    }
    this.#query = frame.query;
    this.#backup = { ...(isFirst ? {} : this.#backup), ...frame.backup };
    writeBackup({ ...this.#backup, mark: this.#mark });
    for (const [label, data] of Object.entries(frame.stored)) {
      if (data && data !== this.#stored[label]) writeStored(label, data);
      this.#stored[label] = data;
    }
    const delay = Math.max(SOONEST_MS, this.#writtenAt + SPACING_MS - performance.now());
    this.#timer ??= setTimeout(() => this.#writeAddress(), delay);
  }

  #writeAddress() {
    this.#timer = null;
    this.#writtenAt = performance.now();
    const query = [this.#query, ...this.#addressParts(true)].filter(Boolean).join("&");
    if (query === location.search.slice(1)) return;
    history.replaceState(history.state, "", query ? `?${query}` : location.pathname);
  }

  #addressParts(ofHost) {
    const parts = location.search.slice(1).split("&");
    return parts.filter((part) => this.#hostKeys.includes(part.split("=")[0]) === ofHost);
  }
}

/** Marks this entry of the history, and every one that this document makes or goes to. */
function markEntries(mark) {
  // Streamlit writes entries with a state of its own, and browsers have no common event for that.
  for (const name of ["pushState", "replaceState"]) {
    const write = history[name].bind(history);
    history[name] = (state, ...rest) => write({ ...state, qstep: mark }, ...rest);
  }
  const markThisEntry = () => history.replaceState(history.state, "");
  addEventListener("popstate", markThisEntry);
  markThisEntry();
}

function readBackup() {
  try {
    return JSON.parse(sessionStorage.getItem(BACKUP_KEY)) ?? {};
  } catch {
    return {};
  }
}

function writeBackup(backup) {
  try {
    // If the new one does not fit, the old one must not be left to outrank a newer address.
    sessionStorage.removeItem(BACKUP_KEY);
    sessionStorage.setItem(BACKUP_KEY, JSON.stringify(backup));
  } catch {
    // Storage is off or full. The copy in memory still covers all but a reload, which has the address.
  }
}

// Some mail programs escape them.
function decodeTildes(query) {
  return query.replace(/%7e/gi, "~");
}
