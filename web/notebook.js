// Runs in a notebook's output, and not in the viewer. One output brings the viewer, and all the views share it.

/** @type {ReturnType<typeof newSkelviewNotebook>} Every output has this script, and the first one's object stays. */
var skelviewNotebook;
skelviewNotebook ??= newSkelviewNotebook();

function newSkelviewNotebook() {
  const MISSING =
    "The viewer was in an output that has been cleared, or is not in view yet. " +
    "If this stays, restart the kernel and run this cell again.";
  const PATIENCE_MS = 3000;

  /** @type {Map<string, { text: Promise<string>, give: (text: string) => void }>} By their versions. */
  const viewers = new Map();
  /** @type {Map<string, HTMLIFrameElement>} */
  const frames = new Map();
  /** @type {Map<string, object>} The last that each view was given. */
  const poses = new Map();

  /** @param {string} version */
  function viewer(version) {
    let known = viewers.get(version);
    if (!known) {
      /** @type {(text: string) => void} */
      let give = () => {};
      /** @type {Promise<string>} */
      const text = new Promise((resolve) => (give = resolve));
      viewers.set(version, (known = { text, give }));
    }
    return known;
  }

  /**
   * A notebook draws only the outputs that are in view, so the browser keeps the newest viewer too.
   * @param {(store: IDBObjectStore) => void} use
   */
  function withCache(use) {
    try {
      const request = indexedDB.open("skelview-notebook", 1);
      request.onupgradeneeded = () => request.result.createObjectStore("viewers");
      request.onsuccess = () => use(request.result.transaction("viewers", "readwrite").objectStore("viewers"));
    } catch {
      // With no storage, the notebook's own copy serves.
    }
  }

  /** @param {string} id */
  function sendPoses(id) {
    frames.get(id)?.contentWindow?.postMessage({ skelviewPoses: poses.get(id) }, "*");
  }

  addEventListener("message", (event) => {
    for (const [id, frame] of frames) {
      if (event.source === frame.contentWindow && event.data === "skelview has started") sendPoses(id);
    }
  });

  return {
    /**
     * @param {string} version
     * @param {string} text
     */
    provide(version, text) {
      viewer(version).give(text);
      withCache((store) => {
        store.clear();
        store.put(text, version);
      });
    },

    /**
     * Fills the element `id` once it is in view.
     * @param {string} id
     * @param {string} version
     * @param {string} scene
     */
    show(id, version, scene) {
      withCache((store) => {
        const request = store.get(version);
        request.onsuccess = () => request.result && viewer(version).give(request.result);
      });
      const place = document.getElementById(id);
      if (!place) return;
      const observer = new IntersectionObserver(async (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        const complaint = setTimeout(() => (place.textContent = MISSING), PATIENCE_MS);
        const frame = document.createElement("iframe");
        frame.srcdoc = (await viewer(version).text) + scene;
        clearTimeout(complaint);
        Object.assign(frame, { title: "skelview", allow: "clipboard-write" });
        frame.style.cssText = "width: 100%; height: 100%; border: 0";
        place.replaceChildren(frame);
        for (const [other, own] of frames) if (!own.isConnected) frames.delete(other);
        frames.set(id, frame);
      });
      observer.observe(place);
    },

    /**
     * @param {string} id
     * @param {object} values For each figure's index, its joints' values by their names.
     */
    pose(id, values) {
      poses.set(id, values);
      sendPoses(id);
    },
  };
}
