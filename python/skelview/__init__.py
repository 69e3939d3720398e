"""View, pose, check and convert skeletons, motion capture and robots.

    walk = skelview.open("walk.bvh")
    walk.positions()
    skelview.show(walk)

Keyword arguments are the options of the `skelview` command, with `_` for `-`.
"""

from ._commands import check, export, render
from ._core import VERSION, Error
from ._core import Warning as Warning
from ._figure import Figure, example, from_array
from ._figure import open as open
from ._views import View, show

__version__ = VERSION
# `open` and `Warning` are left out, so that `from skelview import *` hides no built-in name.
__all__ = ["Error", "Figure", "View", "check", "example", "export", "from_array", "render", "show"]
