"""The web viewer in a notebook's cell. `web/notebook.js` is the other side."""

import json
import sys
import threading
import uuid
import zlib
from typing import Any

from . import _core

USUAL_HEIGHT = 520
# Each update goes through the kernel's messages, and makes the notebook draw an output again.
SECONDS_BETWEEN_UPDATES = 1 / 30
WITHOUT_SCRIPTS = "A skelview viewer. To see it, run this cell, or trust the notebook."


def running_shell() -> Any:
    """IPython's shell if this is a notebook's kernel. IPython is never imported for the sake of asking."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def script_call(name: str, *arguments: object) -> str:
    """With `<` escaped, no text can end the script's element."""
    values = json.dumps(arguments)[1:-1].replace("<", "\\u003c")
    return f"skelviewNotebook.{name}({values});"


class ViewerHolder:
    """Knows whether one of the notebook's outputs has the viewer, which is several megabytes."""

    def __init__(self) -> None:
        self.is_in_notebook = False
        self.cell: str | None = None
        self.shell: Any = None

    def request_metadata(self) -> dict[str, Any]:
        return dict((getattr(self.shell, "parent_header", None) or {}).get("metadata") or {})

    def take_on(self, shell: Any) -> bool:
        """True if the cell that is running must bring the viewer."""
        if self.shell is None:
            self.shell = shell
            shell.events.register("pre_run_cell", self.before_cell)
        # Colab keeps each cell's output in a page of its own.
        if self.is_in_notebook and "google.colab" not in sys.modules:
            return False
        self.is_in_notebook, self.cell = True, self.request_metadata().get("cellId")
        return True

    def before_cell(self, _info: object) -> None:
        """A cell that is run again, or deleted, loses its output."""
        metadata = self.request_metadata()
        if self.cell is not None and self.cell in [metadata.get("cellId"), *metadata.get("deletedCells", [])]:
            self.is_in_notebook = False


HOLDER = ViewerHolder()


class Cell:
    """One view, with a second, empty output through which it is posed."""

    def __init__(self, shell: Any, scene: str, size: list[int] | None) -> None:
        viewer = _core.web_viewer()
        version = f"{zlib.crc32(viewer.encode()):08x}"
        self.id = f"skelview-{uuid.uuid4().hex}"
        self.shell = shell
        self.is_shown = True
        self.poses: dict[int, dict[str, float]] = {}
        self.lock = threading.Lock()
        self.timer: threading.Timer | None = None

        width, height = (f"{size[0]}px", size[1]) if size else ("100%", USUAL_HEIGHT)
        place = (
            f'<div id="{self.id}" style="width: {width}; max-width: 100%; height: {height}px">{WITHOUT_SCRIPTS}</div>'
        )
        calls = script_call("provide", version, viewer) if HOLDER.take_on(shell) else ""
        calls += script_call("show", self.id, version, scene)
        self.publish(self.id, f"{place}<script>{_core.NOTEBOOK_SCRIPT}{calls}</script>", WITHOUT_SCRIPTS)
        self.publish(f"{self.id}-poses", "")

    def publish(self, display_id: str, html: str, text: str = "", is_update: bool = False) -> None:
        data = {"text/html": html, "text/plain": text}
        self.shell.display_pub.publish(data, transient={"display_id": display_id}, update=is_update)

    def is_open(self) -> bool:
        return self.is_shown

    def set(self, figure: int, values: dict[str, float]) -> None:
        with self.lock:
            if not self.is_shown:
                return
            self.poses.setdefault(figure, {}).update(values)
            if self.timer is None:
                self.timer = threading.Timer(SECONDS_BETWEEN_UPDATES, self.flush)
                self.timer.start()

    def flush(self) -> None:
        with self.lock:
            if self.timer is None:
                return
            self.timer = None
            script = f"<script>window.skelviewNotebook && {script_call('pose', self.id, self.poses)}</script>"
        self.publish(f"{self.id}-poses", script, is_update=True)

    def close(self) -> None:
        """What was shown stays in the notebook."""
        self.flush()
        self.is_shown = False
