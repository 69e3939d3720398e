// The files that the page has been given, which are the viewer's disk. They never leave the browser.
//
// A path has no slash at its start. The files of this site are in a folder that is named after its host.

/** As in src/limits.rs, where a larger file is refused by its name. */
const MOST_FILE_BYTES = 256 * 2 ** 20;
/** A download may not have started before this, in a browser that first asks where to put it. */
const DOWNLOAD_KEPT_MS = 10 * 60_000;

/**
 * A file that is too large, or could not be read, has only its size. `wasRead` says that the viewer has used it.
 * @typedef {{ size: number, bytes?: Uint8Array<ArrayBuffer>, wasRead?: boolean }} StoredFile
 */

/** @param {string} path */
const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
/** @param {string} path */
const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

const PageFiles = {
  /** @type {Map<string, StoredFile>} */
  files: new Map(),
  /** @type {Map<string, Set<string>>} The names in each folder. */
  folders: new Map([["", new Set()]]),
  /** @type {Set<string>} Paths on this site that have been looked for, and those of them that have been asked for. */
  missing: new Set(),
  /** @type {Set<string>} */
  fetched: new Set(),

  /**
   * @param {string} path
   * @param {StoredFile} file
   */
  put(path, file) {
    PageFiles.files.set(path, file);
    for (let inner = path; inner; inner = folderOf(inner)) {
      const names = PageFiles.folders.get(folderOf(inner)) ?? new Set();
      PageFiles.folders.set(folderOf(inner), names.add(nameOf(inner)));
    }
  },

  /** @param {string} path */
  expectFolder(path) {
    if (!PageFiles.folders.has(path)) PageFiles.folders.set(path, new Set());
  },

  /** @param {string} path A file or a folder. */
  remove(path) {
    for (const name of PageFiles.list(path)) PageFiles.remove(`${path}/${name}`);
    PageFiles.files.delete(path);
    PageFiles.folders.delete(path);
    PageFiles.folders.get(folderOf(path))?.delete(nameOf(path));
  },

  /**
   * @param {string} path A file, or a folder with any such file.
   * @returns {boolean}
   */
  wasRead(path) {
    const isInside = PageFiles.list(path).some((name) => PageFiles.wasRead(`${path}/${name}`));
    return isInside || PageFiles.files.get(path)?.wasRead === true;
  },

  /** @param {string} path */
  isFolder: (path) => PageFiles.folders.has(path),

  /** @param {string} path */
  isOnSite: (path) => location.protocol.startsWith("http") && path.startsWith(`${location.host}/`),

  /** @param {string} path */
  sizeOf(path) {
    const file = PageFiles.files.get(path);
    if (!file && PageFiles.isOnSite(path)) PageFiles.missing.add(path);
    return file?.size;
  },

  /** @param {string} path */
  read(path) {
    const file = PageFiles.files.get(path);
    if (file) file.wasRead = true;
    return file?.bytes;
  },

  /**
   * @param {string} folder
   * @returns {string[]}
   */
  list: (folder) => [...(PageFiles.folders.get(folder) ?? [])],

  /** @param {string} path */
  whyMissing(path) {
    if (PageFiles.files.has(path)) return "the browser could not read this file";
    if (PageFiles.isOnSite(path)) return "this site has no such file";
    return "the page has not been given this file; drop the folder that holds it";
  },

  /**
   * @param {string} path
   * @param {Uint8Array<ArrayBuffer>} view Into the viewer's memory.
   * @param {boolean} isKept
   */
  download(path, view, isKept) {
    const bytes = view.slice();
    if (isKept) PageFiles.put(path, { size: bytes.length, bytes, wasRead: true });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    link.download = nameOf(path);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_KEPT_MS);
  },

  /**
   * The path of a file that the page's address names.
   * @param {string} text
   */
  fromAddress(text) {
    if (!location.protocol.startsWith("http")) throw "only a page that is on a site can fetch a file";
    if (!text || /^\s*([a-z][a-z0-9+.-]*:|[/\\]{2})/i.test(text))
      throw `\`${text}\` is not a relative path on this site`;
    const parts = text.startsWith("/") ? [] : location.pathname.split("/").slice(1, -1).map(decodeURIComponent);
    for (const part of text.split(/[/\\]/)) {
      if (part === "..") parts.pop();
      else if (part && part !== ".") parts.push(part);
    }
    return [location.host, ...parts].join("/");
  },

  /** @param {string} path */
  toAddress(path) {
    if (!PageFiles.isOnSite(path)) return undefined;
    const [here, there] = [PageFiles.fromAddress(".").split("/"), path.split("/")];
    let shared = 0;
    while (shared < here.length && here[shared] === there[shared]) shared += 1;
    return [...here.slice(shared).map(() => ".."), ...there.slice(shared)].join("/");
  },

  async fetchMissing() {
    const paths = [...PageFiles.missing].filter((path) => !PageFiles.fetched.has(path));
    const before = PageFiles.files.size;
    let done = 0;
    const fetchAndCount = async (/** @type {string} */ path) => {
      PageFiles.fetched.add(path);
      await PageFiles.fetchOne(path).catch(() => undefined);
      done += 1;
      if (PageFiles.files.has(path)) Page.showLoading(`Loading ${nameOf(path)}…`, done / paths.length);
    };
    await Promise.all(paths.map(fetchAndCount));
    await nextFrame();
    return PageFiles.files.size > before;
  },

  /** @param {string} path */
  async fetchOne(path) {
    const parts = path.split("/").slice(1).map(encodeURIComponent);
    const response = await fetch(`${location.origin}/${parts.join("/")}`, { mode: "same-origin" });
    // A folder's listing, or a site's own page for what it lacks, is no file.
    if (!response.ok || response.headers.get("content-type")?.startsWith("text/html")) return;
    const size = Number(response.headers.get("content-length"));
    if (size > MOST_FILE_BYTES) {
      await response.body?.cancel();
      PageFiles.put(path, { size });
      return;
    }
    const bytes = new Uint8Array(await response.arrayBuffer());
    PageFiles.put(path, { size: bytes.length, bytes });
  },
};
