"""The commands that take one figure or several, files or folders."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._figure import Figure, open
from ._inputs import Path, call, is_path
from ._setup import load_web_viewer, quiet_mesa

Figures = Figure | Path | Iterable[Figure | Path]

# In a list that has figures too, these are for its files.
READING_OPTIONS = ["arguments", "mesh_up", "package", "rate", "skeleton"]


def items_of(figures: Any) -> list[Any]:
    is_list = isinstance(figures, Iterable) and not is_path(figures) and not hasattr(figures, "shape")
    items = list(figures) if is_list and not isinstance(figures, Mapping) else [figures]
    if not items:
        raise _core.Error("expected at least one figure or file")
    for item in items:
        if not is_path(item) and not isinstance(item, Figure):
            raise TypeError(
                f"expected a Figure, a path or a list of them, not {type(item).__name__}; from_array opens an array"
            )
    return items


def call_on(figures: Figures, options: Mapping[str, Any]) -> _core.Call:
    items = items_of(figures)
    if all(map(is_path, items)):
        return call(items, [], options)
    for_files = {name: options[name] for name in READING_OPTIONS if name in options and any(map(is_path, items))}
    opened = [(open(item, **for_files) if is_path(item) else item)._core for item in items]
    return call([], opened, {name: value for name, value in options.items() if name not in for_files})


@overload
def render(figures: Figures, out: None = None, **options: Any) -> NDArray[np.uint8]: ...
@overload
def render(figures: Figures, out: Path, **options: Any) -> None: ...
def render(figures: Figures, out: Path | None = None, **options: Any) -> NDArray[np.uint8] | None:
    """Returns a picture of shape (height, width, 4), or writes a .png, .gif or .mp4 to `out`.

    It takes the options of `skelview render`, needs no display, and keeps its graphics device between calls.
    """
    with quiet_mesa():
        if out is not None:
            call_on(figures, options).render(out)
            return None
        width, levels = call_on(figures, options).picture()
    return levels.reshape(-1, width, 4)


def check(figures: Figures, **options: Any) -> list[dict[str, Any]]:
    """The scores and the findings of each clip. Among files alone, one that cannot be read is a warning."""
    clips: list[dict[str, Any]] = json.loads(call_on(figures, options).check())
    return clips


def export(figures: Figures, out: Path, **options: Any) -> None:
    """As `skelview export` does: several figures go into one .html, and with `format` a folder goes into a folder."""
    load_web_viewer()
    call_on(figures, options).export(out)
