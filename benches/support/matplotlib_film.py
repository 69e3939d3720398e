"""Draw a skeleton's bare lines as a film, as quickly as matplotlib's 3D axes allow, and print the seconds taken.

usage: matplotlib_film.py POSITIONS.npy PARENTS WIDTH HEIGHT FPS OUT.mp4

PARENTS has each node's parent, with commas between and -1 for the root. The positions have Y up.
Starting Python, importing and loading the positions are not counted.
"""

import sys
import time

import numpy as np
from matplotlib.animation import FFMpegWriter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import Axes3D  # type: ignore[import-untyped]
from mpl_toolkits.mplot3d.art3d import Line3DCollection  # type: ignore[import-untyped]
from numpy.typing import NDArray

DPI = 100


def draw(positions: NDArray[np.float32], parents: list[int], size: tuple[int, int], fps: int, out: str) -> None:
    """One collection holds every bone and is reused. The axes follow the root, as skelview's camera does."""
    positions = positions[..., [2, 0, 1]]
    bones = np.array([(parent, child) for child, parent in enumerate(parents) if parent >= 0])
    floor, top = positions[..., 2].min(), positions[..., 2].max()
    reach = (top - floor) / 2

    figure = Figure(figsize=(size[0] / DPI, size[1] / DPI), dpi=DPI)
    FigureCanvasAgg(figure)
    axes: Axes3D = figure.add_subplot(projection="3d")
    axes.set_box_aspect((1, 1, 1))
    axes.set_zlim(floor, top)
    lines = Line3DCollection(positions[0][bones], linewidths=2)
    axes.add_collection3d(lines)

    writer = FFMpegWriter(fps=fps)
    with writer.saving(figure, out, DPI):
        for pose in positions:
            lines.set_segments(pose[bones])
            x, y, _ = pose[0]
            axes.set_xlim(x - reach, x + reach)
            axes.set_ylim(y - reach, y + reach)
            writer.grab_frame()


def main() -> None:
    positions_file, parents, width, height, fps, out = sys.argv[1:]
    positions = np.load(positions_file)
    start = time.perf_counter()
    draw(positions, [int(parent) for parent in parents.split(",")], (int(width), int(height)), int(fps), out)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
