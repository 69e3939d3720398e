"""The viewer in a window or in a notebook's cell, and a script's handle on it."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from . import _core, _notebook
from ._commands import Figures, call_on
from ._inputs import as_numbers, text_of
from ._setup import load_web_viewer

# The window's process finds this package where this one did, and not in whatever folder it starts in.
WINDOW_PROGRAM = """
import sys
sys.path[:] = sys.argv[1:]
from skelview import _core, _setup
_setup.load_web_viewer()
with _setup.quiet_mesa():
    _core.serve_window()
"""


def show(figures: Figures, *, window: bool | None = None, allow_outside: bool = False, **options: Any) -> View:
    """Opens the viewer, with the window's options, and returns at once.

    In a notebook it is in the cell, and needs no display or GPU on the server. Anywhere else, or with `window=True`, it
    is a window, which stays open after the script has ended. A notebook holds the figures, so it takes `allow_outside`
    as an export does.
    """
    call = call_on(figures, options)
    shell = _notebook.running_shell()
    if window or (window is None and shell is None):
        remote, shown = call.open_window(sys.executable, ["-c", WINDOW_PROGRAM, *map(str, sys.path)])
        return View(remote, shown)
    if shell is None:
        raise _core.Error("this is no notebook, so the viewer needs a window")
    load_web_viewer()
    scene, shown, size = call.scene_for_page(allow_outside)
    return View(_notebook.Cell(shell, scene, size), shown)


class View:
    """What `show` returns. As a context manager, it closes the viewer at the end."""

    __module__ = "skelview"

    def __init__(self, viewer: _core.Window | _notebook.Cell, figures: list[_core.Figure]) -> None:
        self._viewer = viewer
        self._figures = figures
        self._joints = [figure.joints() for figure in figures]
        # This runs when the script ends too, so that its last pose is shown.
        weakref.finalize(self, viewer.flush)

    def __repr__(self) -> str:
        titles = ", ".join(figure.title() for figure in self._figures)
        return f"<skelview.View of {titles}{'' if self.is_open else ', closed'}>"

    def _ipython_display_(self) -> None:
        """The viewer is in the cell already."""

    def __enter__(self) -> View:  # noqa: PYI034 Python 3.10 has no Self.
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _index(self, figure: int) -> int:
        if not -len(self._figures) <= figure < len(self._figures):
            raise _core.Error(f"there is no figure {figure}: the view has {len(self._figures)}")
        return range(len(self._figures))[figure]

    @property
    def is_open(self) -> bool:
        """False once the window has been closed."""
        return self._viewer.is_open()

    def set(self, values: Mapping[str, float | str] | ArrayLike, figure: int = 0) -> None:
        """Sets joints by their names, or all of them from an array of shape (joints,).

        It never waits. Values that come faster than they are drawn replace one another, and a closed window drops them.
        """
        index = self._index(figure)
        if isinstance(values, Mapping):
            settings = [(str(name), text_of(str(name), value)) for name, value in values.items()]
        else:
            joints = self._joints[index]
            pose = as_numbers(values, len(joints))
            if pose.ndim != 1:
                raise _core.Error(f"expected one pose, of shape ({len(joints)},), not {pose.shape}")
            settings = [(name, repr(value)) for (name, _, _, is_free), value in zip(joints, pose.tolist()) if is_free]
        self._viewer.set(index, self._figures[index].joint_values(settings))

    def get(self, figure: int = 0) -> dict[str, float]:
        """The joints' values in the window, with what the user has posed. A closed window gives its last."""
        index, poses = self._index(figure), self._window().poses()
        if index >= len(poses):
            raise _core.Error(f"the window no longer has figure {figure}")
        return dict(poses[index])

    def wait(self) -> None:
        """Returns once the user has closed the window."""
        self._window().wait()

    def close(self) -> None:
        """Closes the window, which first asks the user about any keys or changes to a rig that are not saved."""
        self._viewer.close()
        if isinstance(self._viewer, _core.Window):
            self._viewer.wait()

    def _window(self) -> _core.Window:
        if not isinstance(self._viewer, _core.Window):
            raise _core.Error("a view in a notebook cannot answer Python; save its pose from the File menu")
        return self._viewer
