"""Drives headless Chromium on a folder that is served from this machine."""

import contextlib
import functools
import http.server
import io
import os
import shutil
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
SKELVIEW = os.environ.get("SKELVIEW", TARGET / "debug" / "skelview")
PATIENCE_SECONDS = float(os.environ.get("PATIENCE_SECONDS", "120"))

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
FLAGS = {
    "webgpu": SOFTWARE
    + ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader"]
    + ["--use-webgpu-adapter=swiftshader"],
    # It has navigator.gpu and no adapter, as many browsers do.
    "webgl2": SOFTWARE,
    "neither": ["--disable-gpu", "--disable-3d-apis"],
}

# Notes the kind of the canvas's context, and counts the frames that are asked for.
SPY = """
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  if (this.id === "canvas") window.contextKind = kind;
  return getContext.call(this, kind, ...rest);
};
window.requestFrame = window.requestAnimationFrame;
window.framesAsked = 0;
window.requestAnimationFrame = (draw) => (window.framesAsked += 1, requestFrame(draw));
"""


def launch(playwright, graphics, *more_flags):
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "install Chromium, or name it in CHROMIUM"
    return playwright.chromium.launch(executable_path=program, args=QUIET + FLAGS[graphics] + list(more_flags))


@contextlib.contextmanager
def served(folder):
    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()


def skelview(*arguments, cwd=None):
    done = subprocess.run([SKELVIEW, *map(str, arguments)], check=False, capture_output=True, text=True, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


class Viewer:
    """One tab. The canvas has no elements, so it is driven by places and keys, and read by its pixels and links."""

    def __init__(self, browser, size=(1280, 720), **options):
        viewport = {"width": size[0], "height": size[1]}
        self.context = browser.new_context(
            viewport=viewport, permissions=["clipboard-read", "clipboard-write"], **options
        )
        self.context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.context.add_init_script(SPY)
        self.requests, self.errors = [], []
        self.context.on("request", lambda request: self.requests.append(request))
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, address):
        self.page.goto(address)
        self.wait_until_started()
        return self

    def wait_until_started(self):
        self.until(lambda: not self.page.is_visible("#cover") or self.page.is_visible("#reload"))
        assert not self.page.is_visible("#cover"), self.page.inner_text("#message")
        self.frames()

    def until(self, is_so):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_so():
            assert time.monotonic() < deadline, (
                f"waited in vain, with the title {self.page.title()!r} and {self.errors}"
            )
            self.page.wait_for_timeout(50)

    def shows(self, title):
        self.until(lambda: self.page.title() == f"{title} - skelview")
        self.frames()

    def frames(self, count=4):
        for _ in range(count):
            self.page.evaluate("new Promise((done) => requestFrame(done))")

    def click(self, x, y):
        self.page.mouse.move(x, y)
        self.frames(2)
        self.page.mouse.click(x, y)
        self.frames()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.frames(2)
        self.page.mouse.down()
        for place in np.linspace(start, end, 4):
            self.page.mouse.move(*place)
            self.frames(2)
        self.page.mouse.up()
        self.frames()

    def touch(self, starts, ends):
        """Each finger goes from its start to its end."""
        session = self.context.new_cdp_session(self.page)

        def send(kind, places):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            self.frames(2)

        send("touchStart", starts)
        for places in np.linspace(starts, ends, 6)[1:]:
            send("touchMove", places)
        send("touchEnd", [])

    def tap(self, x, y):
        self.page.touchscreen.tap(x, y)
        self.frames()

    def said(self):
        """The message or the question that is on the canvas."""
        return self.page.text_content("#said")

    def drop(self, *paths):
        """As the system does, so that a folder has entries."""
        session = self.context.new_cdp_session(self.page)
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in ["dragEnter", "dragOver", "drop"]:
            session.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 300, "data": data})

    def press(self, keys):
        self.page.keyboard.press(keys)
        self.frames()

    def file_menu(self, item):
        self.click(22, 14)
        self.click(60, FILE_MENU_TOP + FILE_MENU_ROW * FILE_MENU.index(item))

    def download(self, action):
        with self.page.expect_download() as started:
            action()
        self.frames()
        return started.value.suggested_filename, Path(started.value.path()).read_bytes()

    def link(self):
        self.page.evaluate("navigator.clipboard.writeText('')")
        self.file_menu("Copy link")
        self.until(lambda: self.page.evaluate("navigator.clipboard.readText()"))
        return self.page.evaluate("navigator.clipboard.readText()")

    def options(self):
        return parse_qs(urlsplit(self.link()).query, keep_blank_values=True)

    def pixels(self):
        return pixels_of(self.page.screenshot())


FILE_MENU_TOP, FILE_MENU_ROW = 41, 24
FILE_MENU = [
    "New",
    "Recent",
    "Open",
    "Open folder",
    "Add",
    "Play motion",
    "Play folder",
    "Save",
    "Save pose",
    "Save keys",
    "Save rig",
    "Export",
    "Save picture",
    "Share",
    "Copy link",
]
