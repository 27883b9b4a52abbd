// Large values by label, in IndexedDB, which has room for uploads. A browser that refuses it just keeps none.

const TABLE = "values";
const MOST_VALUES = 400; // a whole class's logs, and more

let database;

export async function readStored(label) {
  try {
    const values = await table("readonly");
    return (await outcome(values.get(label)))?.data;
  } catch {
    return undefined;
  }
}

export async function writeStored(label, data) {
  try {
    const values = await table("readwrite");
    values.put({ label, data, usedAt: Date.now() });
    const oldestFirst = await outcome(values.index("usedAt").getAllKeys());
    for (const old of oldestFirst.slice(0, -MOST_VALUES)) values.delete(old);
  } catch {
    // The copy in memory still covers all but a reload after a restart.
  }
}

async function table(mode) {
  database ??= open();
  return (await database).transaction(TABLE, mode).objectStore(TABLE);
}

function open() {
  const request = indexedDB.open("qstep", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore(TABLE, { keyPath: "label" }).createIndex("usedAt", "usedAt");
  };
  return outcome(request);
}

function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
