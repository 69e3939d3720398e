// What the viewer asks of the page around its canvas. src/app/system/browser/page.rs is the other side.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/** A hidden tab draws no frames, and its work should not wait for one. */
const LONGEST_FRAME_MS = 150;

/** @returns {Promise<void>} */
function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, LONGEST_FRAME_MS);
  });
}

const Page = {
  signs: 0,
  hasFailed: false,
  isTyping: false,
  wasTouched: false,
  /** The page as it came, without its scene, if it holds its own viewer. */
  ownText: "",

  /** @param {string} text */
  async showSign(text) {
    Page.signs += 1;
    element("work", HTMLElement).textContent = `${text.trim()}…`;
    element("sign", HTMLElement).hidden = false;
    // Its animations run by themselves only once a frame has gone to the screen with them.
    await nextFrame();
    await nextFrame();
  },

  hideSign() {
    Page.signs -= 1;
    // The next piece of the same work may be about to show it again.
    setTimeout(() => (element("sign", HTMLElement).hidden = Page.signs === 0));
  },

  /**
   * @param {string} text
   * @param {number} [share] Of the whole, if that is known.
   */
  showLoading(text, share) {
    if (Page.hasFailed) return;
    element("message", HTMLElement).textContent = text;
    const bar = element("progress", HTMLProgressElement);
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  },

  /** @param {string} text */
  fail(text) {
    if (Page.hasFailed) return;
    Page.hasFailed = true;
    const kept = PageStorage.hasUnsavedWork ? "\nYour unsaved work will be offered back when you reload." : "";
    element("message", HTMLElement).textContent = text + kept;
    element("cover", HTMLElement).hidden = false;
    element("progress", HTMLElement).hidden = true;
    element("reload", HTMLElement).hidden = false;
    element("reload", HTMLElement).onclick = () => location.reload();
  },

  /**
   * The viewer gives its title with its first frame.
   * @param {string} text
   */
  setTitle(text) {
    document.title = text;
    element("cover", HTMLElement).hidden = !Page.hasFailed;
  },

  /** @param {string} text */
  say(text) {
    const said = element("said", HTMLElement);
    if (said.textContent !== text) said.textContent = text;
  },

  /** @param {string} text */
  async copy(text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A frame, or a site without HTTPS, may not use the clipboard.
      prompt("Copy this:", text);
    }
  },

  /**
   * A canvas cannot bring up the keyboard of a touch screen, so a box that is tapped asks for its text.
   * @param {boolean} isTyping
   */
  setTyping(isTyping) {
    if (isTyping && !Page.isTyping && Page.wasTouched) {
      setTimeout(() => {
        const text = prompt("Type the new value:");
        if (text) wasm_bindgen.enterText(text);
      });
    }
    Page.isTyping = isTyping;
  },

  isEmbedded: () => window.top !== window,

  address: () => (document.getElementById("scene") ? "" : location.href.split(/[?#]/)[0]),

  async viewerText() {
    if (Page.ownText) return Page.ownText;
    const response = await fetch("viewer.html", { cache: "no-cache" }).catch(() => undefined);
    if (!response?.ok) throw "a page needs this site's viewer.html, which could not be fetched";
    return response.text();
  },

  /**
   * One letter in the browser's own fonts, as a byte of coverage for each pixel.
   * @param {string} text
   * @param {number} pixels
   */
  drawGlyph(text, pixels) {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) return undefined;
    const font = `${pixels}px sans-serif`;
    context.font = font;
    const size = context.measureText(text);
    const [left, top] = [-Math.ceil(size.actualBoundingBoxLeft), -Math.ceil(size.actualBoundingBoxAscent)];
    canvas.width = Math.max(1, Math.ceil(size.actualBoundingBoxRight) - left);
    canvas.height = Math.max(1, Math.ceil(size.actualBoundingBoxDescent) - top);
    // A new size has reset it.
    context.font = font;
    context.fillText(text, -left, -top);
    const coverage = context.getImageData(0, 0, canvas.width, canvas.height).data.filter((_, index) => index % 4 === 3);
    return { width: canvas.width, left, top, advance: size.width, coverage: new Uint8Array(coverage) };
  },
};
