// Files that are picked or dropped. The viewer reads without waiting, so they are all read into memory first.

const MOST_GIVEN_FILES = 20_000;
const MOST_GIVEN_BYTES = 2 * 2 ** 30;
const FILES_READ_AT_ONCE = 32;

/** @typedef {{ path: string, file: File }} GivenFile */

/**
 * Hidden folders, such as a repository's history, are large and hold nothing of a model.
 * @param {string} name
 */
const isHidden = (name) => name.startsWith(".");

/** @param {number} count */
function checkFileCount(count) {
  if (count > MOST_GIVEN_FILES) throw "That is past the limit of 20,000 files at once in a browser.";
}

/**
 * @param {FileSystemEntry} entry
 * @param {GivenFile[]} given Gets the files in and below it.
 */
async function gather(entry, given) {
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    /** @type {File} */
    const file = await new Promise((resolve, reject) => fileEntry.file(resolve, reject));
    checkFileCount(given.push({ path: entry.fullPath.slice(1), file }));
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} It gives some at a time. */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return;
    await Promise.all(entries.filter((inner) => !isHidden(inner.name)).map((inner) => gather(inner, given)));
  }
}

/**
 * Unsaved work is restored onto the files that it was made on, so none that has been read is ever replaced.
 * @param {string[]} names
 * @returns {string} Empty, or a folder with its slash.
 */
function freeFolderFor(names) {
  let folder = "";
  for (let copy = 2; names.some((name) => PageFiles.wasRead(folder + name)); copy += 1) folder = `(${copy})/`;
  return folder;
}

const PageChooser = {
  /**
   * Puts the files among the page's.
   * @param {GivenFile[]} given
   * @returns {Promise<string[]>} The files and folders that the user chose.
   */
  async take(given) {
    checkFileCount(given.length);
    const chosen = [...new Set(given.map(({ path }) => path.split("/")[0]))];
    const readable = given.filter(({ file }) => file.size <= MOST_FILE_BYTES);
    if (readable.reduce((sum, { file }) => sum + file.size, 0) > MOST_GIVEN_BYTES) {
      throw `${chosen[0]}: that is past the limit of 2 GiB at once in a browser.`;
    }
    /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
    const contents = new Map();
    /** @param {GivenFile} own One that cannot be read is reported when the viewer asks for it. */
    const read = (own) =>
      own.file.arrayBuffer().then(
        (buffer) => contents.set(own.path, new Uint8Array(buffer)),
        () => {},
      );
    await Page.showSign(`Reading ${chosen[0]}`);
    for (let first = 0; first < readable.length; first += FILES_READ_AT_ONCE) {
      await Promise.all(readable.slice(first, first + FILES_READ_AT_ONCE).map(read));
    }
    Page.hideSign();
    const folder = freeFolderFor(chosen);
    for (const path of chosen) PageFiles.remove(folder + path);
    for (const { path, file } of given) PageFiles.put(folder + path, { size: file.size, bytes: contents.get(path) });
    return chosen.map((path) => folder + path);
  },

  /** @param {boolean} isForFolder */
  async pick(isForFolder) {
    const input = document.createElement("input");
    Object.assign(input, { type: "file", multiple: true, webkitdirectory: isForFolder, hidden: true });
    document.body.append(input);
    await new Promise((resolve) => {
      input.onchange = input.oncancel = resolve;
      input.click();
    });
    input.remove();
    const given = [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    const visible = given.filter(({ path }) => !path.split("/").slice(1).some(isHidden));
    return visible.length === 0 ? [] : PageChooser.take(visible);
  },

  /** @param {DragEvent} event */
  async drop(event) {
    // The items can be asked only until this first waits.
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    /** @type {GivenFile[]} */
    const given = [];
    for (const { entry, file } of dropped) {
      if (entry?.isDirectory) await gather(entry, given);
      else if (file) given.push({ path: file.name, file });
    }
    if (given.length > 0) wasm_bindgen.openDropped(await PageChooser.take(given), event.ctrlKey || event.metaKey);
    else if (dropped.length > 0) throw "That folder is empty.";
  },

  listenForDrops() {
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      wasm_bindgen.setFilesHovering(true);
    });
    addEventListener("dragleave", () => wasm_bindgen.setFilesHovering(false));
    addEventListener("drop", (event) => {
      event.preventDefault();
      wasm_bindgen.setFilesHovering(false);
      PageChooser.drop(event).catch((error) => wasm_bindgen.complain(String(error)));
    });
  },
};
