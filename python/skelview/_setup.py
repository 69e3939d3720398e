"""What the command's own `main` would do before it draws or writes a page."""

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from . import _core


@functools.cache
def load_web_viewer() -> None:
    """A build may have none, and a page then says how to get it."""
    viewer = Path(__file__).with_name("viewer.html")
    if viewer.exists():
        _core.set_web_viewer(viewer.read_text(encoding="utf-8"))


@contextlib.contextmanager
def quiet_mesa() -> Iterator[None]:
    """On a server, Mesa's layer for choosing a device prints an alarming error. skelview chooses for itself."""
    is_needed = sys.platform == "linux" and not {"XDG_RUNTIME_DIR", "NODEVICE_SELECT"} & os.environ.keys()
    if is_needed:
        os.environ["NODEVICE_SELECT"] = "1"
    try:
        yield
    finally:
        if is_needed:
            os.environ.pop("NODEVICE_SELECT", None)
