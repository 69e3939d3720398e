"""A figure, and the ways to open one."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._inputs import Path, as_file, as_numbers, call, is_path
from ._setup import load_web_viewer


def open(path: Path, **options: Any) -> Figure:
    """Opens any file that the command can, with its reading and pose options.

    `arguments={"name": "value"}` are those of a xacro file.
    """
    if not is_path(path):
        raise TypeError(f"expected a path, not {type(path).__name__}; from_array takes an array")
    return Figure(call([path], [], options).figure())


def example(name: str, **options: Any) -> Figure:
    """A built-in rig, such as "humanoid"."""
    return Figure(call([], [], {"example": name, **options}).figure())


def from_array(data: ArrayLike | Mapping[str, Any], *, name: str = "array", **options: Any) -> Figure:
    """Opens what a .npy or an .npz could hold: positions, features or SMPL's parameters.

    Lists and tensors go through NumPy. `rate`, `skeleton`, `up` and `unit` replace what would be guessed. Labels and
    reports call it `name`. Its nodes are in the order of a tree: `positions()[:, array_nodes]` is in the array's.
    """
    return Figure(call([], [], options).figure_of_array(as_file(data), name))


def _unpickle(packed: bytes) -> Figure:
    return Figure(_core.Figure.unpack(packed))


class Figure:
    """A rig with its clips, in one of them or at rest. It never changes: methods return new figures.

    Lengths are in the file's own axes and units. Angles are in radians for a robot, and otherwise in degrees.
    """

    __module__ = "skelview"

    def __init__(self, core: _core.Figure) -> None:
        if not isinstance(core, _core.Figure):
            raise TypeError("a Figure comes from skelview.open, skelview.example or skelview.from_array")
        self._core = core

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return _unpickle, (self._core.pack(),)

    def __repr__(self) -> str:
        def count(number: int, noun: str) -> str:
            return f"{number} {noun}{'' if number == 1 else 's'}"

        nodes, joints = self._counts
        clips, index = self._core.clips(), self._core.clip_index()
        parts = [count(nodes, "node"), count(joints, "joint")]
        if index is not None:
            name, frames, fps = clips[index]
            parts.append(f"in {name!r}, {count(frames, 'frame')} at {fps:.5g} fps")
        if len(clips) > (0 if index is None else 1):
            parts.insert(2, count(len(clips), "clip"))
        return f"<skelview.Figure {self._core.title()!r}: {', '.join(parts)}>"

    @cached_property
    def _counts(self) -> tuple[int, int]:
        """Of nodes and of joints."""
        return len(self._core.nodes()), len(self._core.joints())

    def _call(self, options: Mapping[str, Any]) -> _core.Call:
        return call([], [self._core], options)

    @property
    def names(self) -> list[str]:
        """Of the nodes, with each parent before its children."""
        return [name for name, _ in self._core.nodes()]

    @property
    def parents(self) -> list[int]:
        """The index of each node's parent, or -1 for a root."""
        return [-1 if parent is None else parent for _, parent in self._core.nodes()]

    @property
    def joints(self) -> list[str]:
        """The names of the numbers in a pose. A ball has three, which are Euler angles."""
        return [name for name, *_ in self._core.joints()]

    @property
    def limits(self) -> NDArray[np.float64]:
        """Shape (joints, 2): the least and the greatest value, which are infinite where there is none."""
        rows = [
            (-np.inf if low is None else low, np.inf if high is None else high)
            for _, low, high, _ in self._core.joints()
        ]
        return np.array(rows, dtype=np.float64).reshape(-1, 2)

    @property
    def pose(self) -> dict[str, float]:
        """The value of each joint that can be set, at rest or on the clip's first frame."""
        return {name: value for (name, _, _, is_free), value in zip(self._core.joints(), self._core.pose()) if is_free}

    @property
    def clips(self) -> list[str]:
        """The names of the clips."""
        return [name for name, *_ in self._core.clips()]

    @property
    def clip(self) -> str | None:
        """The name of the clip that it is in."""
        index = self._core.clip_index()
        return None if index is None else self.clips[index]

    @property
    def fps(self) -> float | None:
        """The frames a second of that clip."""
        index = self._core.clip_index()
        return None if index is None else self._core.clips()[index][2]

    @property
    def array_nodes(self) -> list[int] | None:
        """For a figure from an array, the node of each of the array's joints."""
        return self._core.array_nodes()

    @property
    def info(self) -> dict[str, Any]:
        """What `skelview info --json` prints: the up axis, the unit, the mass, and each joint and clip."""
        described: dict[str, Any] = json.loads(self._core.info())
        return described

    @property
    def notes(self) -> list[str]:
        """The load report: what was guessed, repaired or left out."""
        return list(self.info["notes"])

    def positions(self, **options: Any) -> NDArray[np.float32]:
        """Shape (frames, nodes, 3), with the nodes of `names`. One that is missing from a capture is NaN.

        It takes the options of `export`, such as `clip`, `frames=(10, 50)`, `fps` and `out_up`.
        """
        frames, numbers = self._call(options).positions()
        return numbers.reshape(frames, self._counts[0], 3)

    def values(self, **options: Any) -> NDArray[np.float64]:
        """Shape (frames, joints): the pose on each frame. It takes `clip`, `frames`, `fps` and the other changes.

        With `qpos=True`, a robot's rows are MuJoCo's `qpos`, which has a quaternion for each three Euler angles.
        """
        frames, numbers = self._call(options).values()
        return numbers.reshape(frames, len(numbers) // frames)

    def matrices(self, values: ArrayLike | Mapping[str, float] | None = None) -> NDArray[np.float32]:
        """The world matrices of many poses: from shape (..., joints) to (..., nodes, 4, 4).

        A matrix's last column is its node's position. The values of joints that follow others are not read. With no
        `values`, the matrices are those of `pose`, and a dict changes some joints of that.
        """
        if isinstance(values, Mapping):
            return Figure(self._call({"set": values}).figure()).matrices()
        nodes, joints = self._counts
        poses = as_numbers(self._core.pose() if values is None else values, joints)
        matrices = np.empty((*poses.shape[:-1], nodes, 4, 4), dtype=np.float32)
        self._core.matrices(poses.reshape(-1), matrices.reshape(-1))
        return matrices

    def posed(self, **options: Any) -> Figure:
        """With pose options applied: `clip`, `rest`, `pose`, `set={joint: value}` or `reach={node: point}`.

        With `clip`, the result has only that clip. With `frame` or `time`, it is that one pose, and has none.
        """
        return Figure(self._call(options).figure())

    def reach(self, goals: Mapping[str, ArrayLike], **options: Any) -> Figure:
        """Solves inverse kinematics. Each goal is a point, which roll, pitch and yaw may follow.

        A goal that is out of reach gives the nearest pose, and a warning with the distance that is left.
        """
        if not isinstance(goals, Mapping):
            raise TypeError(f"expected a dict from nodes' names to points, not {type(goals).__name__}")
        return Figure(self._call({"reach": goals, **options}).figure())

    def with_motion(
        self, source: Figure | Path | Sequence[Path] | ArrayLike | Mapping[str, Any], **options: Any
    ) -> Figure:
        """Playing the motion of another figure, of files and folders, or of an array.

        A person's motion is retargeted, and a robot's log, such as rows of MuJoCo's `qpos`, is played as it is.
        """
        if isinstance(source, Figure):
            return Figure(self._call(options).with_motion_of(source._core))
        if is_path(source) or (isinstance(source, (list, tuple)) and source and all(map(is_path, source))):
            return Figure(self._call({"motion": source, **options}).figure())
        return Figure(self._call(options).with_motion_in_array(as_file(source)))

    def with_values(self, values: ArrayLike, rate: float | None = None) -> Figure:
        """Playing poses of shape (frames, joints), at `rate` frames a second: by default `fps`, or 30 at rest."""
        poses = as_numbers(values, self._counts[1])
        if poses.ndim != 2:
            raise _core.Error(f"expected the shape (frames, {self._counts[1]}), not {poses.shape}")
        return Figure(self._call({"rate": rate}).with_poses(poses))

    def changed(self, **options: Any) -> Figure:
        """With only its clip, changed by `frames`, `fps`, `mirror`, `recenter` or `clean`."""
        return Figure(self._call(options).changed())

    def clean(self, **options: Any) -> Figure:
        """With its jumps taken out, standing on the floor, and with its planted feet pinned."""
        return Figure(self._call({"clean": True, **options}).changed())

    def check(self, **options: Any) -> list[dict[str, Any]]:
        """What `skelview check --json` prints: the scores and the findings of each clip."""
        clips: list[dict[str, Any]] = json.loads(self._call(options).check())
        return clips

    def export(self, out: Path, **options: Any) -> None:
        """Writes a .glb, .bvh, .npy, .npz, .csv or .html, as `skelview export` does."""
        load_web_viewer()
        self._call(options).export(out)
