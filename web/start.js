// Loads the viewer, from the site or from this page itself, and starts it.

/** @param {HTMLElement} holder A script element with gzipped bytes in Base64. */
async function unpacked(holder) {
  const text = atob(holder.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index += 1) bytes[index] = text.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {string} address
 * @param {number} size A server that compresses gives another length, or none.
 */
async function downloaded(address, size) {
  if (location.protocol === "file:")
    throw "This page must be on a web server. From the disk, open viewer.html instead.";
  const response = await fetch(address);
  if (!response.ok || !response.body)
    throw `The viewer could not be fetched: ${response.status} ${response.statusText}`;
  const reader = response.body.getReader();
  const pieces = [];
  let received = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    pieces.push(piece.value);
    received += piece.value.length;
    Page.showLoading("Loading skelview…", received / size);
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

/**
 * Unsaved work is offered back only where it can be restored, and is expected.
 * @param {Uint8Array | undefined} scene
 */
function placeOfWork(scene) {
  if (!scene) return location.pathname.replace(/index\.html$/, "") + (Page.isEmbedded() ? location.search : "");
  const FNV_PRIME = 16777619;
  return `scene ${scene.reduce((hash, byte) => Math.imul(hash ^ byte, FNV_PRIME), scene.length)}`;
}

/**
 * The canvas would take every key, even those that reload the page or paste.
 * @param {KeyboardEvent} event
 */
function leaveKeyToBrowser(event) {
  const isCommand = event.ctrlKey || event.metaKey;
  const key = event.key.toLowerCase();
  const isBrowsers = ["f5", "f6", "f11", "f12"].includes(key) || (isCommand && /^[filprtvw1-9]$/.test(key));
  if (isBrowsers) event.stopPropagation();
  Page.wasTouched = false;
}

function listen() {
  PageChooser.listenForDrops();
  addEventListener("keydown", leaveKeyToBrowser, { capture: true });
  addEventListener("pointerdown", (event) => (Page.wasTouched = event.pointerType === "touch"), { capture: true });
  addEventListener("paste", (event) => wasm_bindgen.paste(event.clipboardData?.getData("text/plain") ?? ""));
  addEventListener("beforeunload", (event) => {
    // A figure in someone's slides keeps its work, but does not hold the reader back.
    if (PageStorage.hasUnsavedWork && !Page.isEmbedded() && !Page.hasFailed) event.preventDefault();
  });
  element("canvas", HTMLCanvasElement).addEventListener("webglcontextlost", () => {
    Page.fail("The browser has taken the graphics device away.");
  });
}

/** A notebook poses the figures of the page that it has put in a frame. */
function listenToNotebook() {
  addEventListener("message", (event) => {
    if (event.source !== window.parent || !event.data?.skelviewPoses) return;
    for (const [figure, values] of Object.entries(event.data.skelviewPoses)) {
      wasm_bindgen.setJoints(Number(figure), Object.keys(values), new Float64Array(Object.values(values)));
    }
  });
  window.parent.postMessage("skelview has started", "*");
}

/** @param {unknown} error After one of these, nothing in the viewer can be trusted. */
function failOnTrap(error) {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
    Page.fail("skelview has stopped, most likely for want of memory. The desktop app can open larger files.");
  }
}

async function start() {
  const [viewer, sceneHolder] = [element("viewer", HTMLScriptElement), document.getElementById("scene")];
  const { address, bytes } = viewer.dataset;
  if (!address) {
    const copy = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
    copy.querySelector("#scene")?.remove();
    Page.ownText = `<!doctype html>\n${copy.outerHTML.replace(/<\/body><\/html>$/, "")}`;
  }
  if (typeof WebAssembly === "undefined") throw "skelview needs WebAssembly, which this browser has turned off.";
  addEventListener("error", (event) => failOnTrap(event.error));
  addEventListener("unhandledrejection", (event) => failOnTrap(event.reason));

  await wasm_bindgen({ module_or_path: address ? await downloaded(address, Number(bytes)) : await unpacked(viewer) });
  Page.showLoading("Starting…");
  const scene = sceneHolder ? await unpacked(sceneHolder) : undefined;
  // With no storage, the first unsaved change says so.
  await PageStorage.open(placeOfWork(scene)).catch(() => undefined);
  listen();
  await nextFrame();
  const query = new URLSearchParams(location.search);
  await wasm_bindgen.start(element("canvas", HTMLCanvasElement), scene, [...query.keys()], [...query.values()]);
  if (scene && Page.isEmbedded()) listenToNotebook();
}

addEventListener("DOMContentLoaded", () => start().catch((error) => Page.fail(String(error))));
