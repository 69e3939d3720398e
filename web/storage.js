// The settings and the unsaved work, in the browser's own storage.
//
// Each page has a record of its work, and holds a lock of that name. The browser drops the lock however the page ends.

const SETTINGS_KEY = "skelview.settings";
/** A page that is being reloaded may hold its lock for a moment longer. */
const LOCK_PATIENCE_MS = 300;

/**
 * `place` is the kind of page that may be offered it. The files are stored apart, so that each is written once.
 * @typedef {{ id: string, place: string, json: string }} WorkRecord
 * @typedef {{ id: string, path: string, bytes: Uint8Array<ArrayBuffer> }} FileRecord
 */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {string} id */
const filesOf = (id) => IDBKeyRange.bound([id], [id, []]);

/**
 * Takes a lock for as long as this page lasts. Where there are no locks, all work counts as free.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
function claim(id) {
  return new Promise((resolve) => {
    const hold = () => new Promise(() => resolve(true));
    const signal = AbortSignal.timeout(LOCK_PATIENCE_MS);
    if (navigator.locks) navigator.locks.request(id, { signal }, hold).catch(() => resolve(!signal.aborted));
    else resolve(true);
  });
}

const PageStorage = {
  id: `skelview-${Date.now()}-${Math.random()}`,
  place: "",
  hasUnsavedWork: false,
  /** @type {IDBDatabase | undefined} */
  database: undefined,
  /** @type {Map<string, StoredFile>} The files that this page's record has. */
  keptFiles: new Map(),
  /** @type {{ work: WorkRecord, files: FileRecord[] }[]} */
  found: [],

  readSettings() {
    try {
      return localStorage.getItem(SETTINGS_KEY) ?? undefined;
    } catch {
      return undefined;
    }
  },

  /** @param {string} text */
  writeSettings(text) {
    try {
      localStorage.setItem(SETTINGS_KEY, text);
    } catch {
      // They are a convenience, and a private window may have no storage.
    }
  },

  /**
   * Finds the work that earlier pages have left.
   * @param {string} place
   */
  async open(place) {
    PageStorage.place = place;
    const request = indexedDB.open("skelview", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("work", { keyPath: "id" });
      request.result.createObjectStore("files", { keyPath: ["id", "path"] });
    };
    const database = await resultOf(request);
    PageStorage.database = database;
    await claim(PageStorage.id);
    /** @type {WorkRecord[]} */
    const records = await resultOf(database.transaction("work").objectStore("work").getAll());
    // The newest comes first.
    for (const work of records.reverse()) {
      if (work.place !== place || !(await claim(work.id))) continue;
      const files = await resultOf(database.transaction("files").objectStore("files").getAll(filesOf(work.id)));
      PageStorage.found.push({ work, files });
    }
  },

  foundWork() {
    const first = PageStorage.found[0];
    for (const { path, bytes } of first?.files ?? []) PageFiles.put(path, { size: bytes.length, bytes });
    return first?.work.json;
  },

  /** @param {boolean} removesIt */
  dropFoundWork(removesIt) {
    const first = PageStorage.found.shift();
    // Restored work has just been written again, and that must have succeeded before the old copy goes.
    if (first && removesIt) PageStorage.lastWrite.then((hasWorked) => hasWorked && PageStorage.remove(first.work.id));
  },

  lastWrite: Promise.resolve(true),

  /** @param {string} id */
  remove(id) {
    const transaction = PageStorage.database?.transaction(["work", "files"], "readwrite");
    transaction?.objectStore("work").delete(id);
    transaction?.objectStore("files").delete(filesOf(id));
    transaction?.commit();
  },

  /** @param {string | undefined} json Nothing once all is saved. */
  keepWork(json) {
    PageStorage.hasUnsavedWork = json !== undefined;
    if (json === undefined) {
      PageStorage.keptFiles.clear();
      PageStorage.remove(PageStorage.id);
      return;
    }
    const before = PageStorage.lastWrite;
    PageStorage.lastWrite = PageStorage.write(json).then(
      () => true,
      async (error) => {
        PageStorage.keptFiles.clear();
        const text = `Your work is still here, but it will not survive a reload, so save it: ${error}`;
        if (await before) wasm_bindgen.complain(text);
        return false;
      },
    );
  },

  /** @param {string} json */
  async write(json) {
    const { id, place, database, keptFiles } = PageStorage;
    if (!database) throw "this browser gives the page no storage";
    const transaction = database.transaction(["work", "files"], "readwrite");
    transaction.objectStore("work").put({ id, place, json });
    for (const [path, file] of PageFiles.files) {
      if (!file.wasRead || !file.bytes || keptFiles.get(path) === file) continue;
      transaction.objectStore("files").put({ id, path, bytes: file.bytes });
      keptFiles.set(path, file);
    }
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  },
};
