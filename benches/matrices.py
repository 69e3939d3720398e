"""Times Figure.matrices beside Python loops over MuJoCo and Pinocchio, in one run, on the same poses.

usage: matrices.py [ROBOT.xml]

Each method ends with every link's matrix for every pose in an array. skelview's are checked against MuJoCo's.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import mujoco  # type: ignore[import-untyped]
import numpy as np
import pinocchio  # type: ignore[import-not-found,import-untyped,unused-ignore]
import skelview
from numpy.typing import NDArray

POSES = 20_000
RUNS = 7
REQUIRED_RATIO = 10
TOLERANCE = 1e-5

Array = NDArray[np.float64]


def microseconds(methods: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The median for one pose. The methods take turns, so that a busy machine slows them alike."""
    times: dict[str, list[float]] = {name: [] for name in methods}
    for _ in range(RUNS):
        for name, method in methods.items():
            start = time.perf_counter()
            method()
            times[name].append(1e6 * (time.perf_counter() - start) / POSES)
    return {name: statistics.median(own) for name, own in times.items()}


def main() -> int:
    path = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).parents[1] / "tests/fixtures/biped.xml")
    robot, model = skelview.open(path), mujoco.MjModel.from_xml_path(path)
    data = mujoco.MjData(model)
    hinges = [joint for joint in range(model.njnt) if model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_HINGE]
    names = [model.joint(joint).name for joint in hinges]
    angles = np.random.default_rng(0).uniform(-1, 1, (POSES, len(hinges)))

    values = np.tile(robot.values(rest=True)[0], (POSES, 1))
    values[:, [robot.joints.index(name) for name in names]] = angles
    qpos = np.tile(model.qpos0, (POSES, 1))
    qpos[:, model.jnt_qposadr[hinges]] = angles

    def with_mujoco() -> tuple[Array, Array]:
        places, turns = np.empty((POSES, model.nbody, 3)), np.empty((POSES, model.nbody, 9))
        own_qpos, xpos, xmat = data.qpos, data.xpos, data.xmat
        for index, row in enumerate(qpos):
            own_qpos[:] = row
            mujoco.mj_kinematics(model, data)
            places[index], turns[index] = xpos, xmat
        return places, turns

    pin_model = pinocchio.buildModelFromMJCF(path)
    pin_data = pin_model.createData()
    configurations = np.tile(pinocchio.neutral(pin_model), (POSES, 1))
    configurations[:, [pin_model.joints[pin_model.getJointId(name)].idx_q for name in names]] = angles

    def pinocchio_alone() -> None:
        for row in configurations:
            pinocchio.forwardKinematics(pin_model, pin_data, row)

    def with_pinocchio() -> Array:
        matrices, placements = np.empty((POSES, pin_model.njoints, 4, 4)), pin_data.oMi.tolist()
        for index, row in enumerate(configurations):
            pinocchio.forwardKinematics(pin_model, pin_data, row)
            matrices[index] = [placement.homogeneous for placement in placements]
        return matrices

    def on_one_thread() -> None:
        os.environ["RAYON_NUM_THREADS"] = "1"
        robot.matrices(values)
        del os.environ["RAYON_NUM_THREADS"]

    places, turns = with_mujoco()
    bodies = [body for body in range(1, model.nbody) if model.body(body).name in robot.names]
    ours = robot.matrices(values)[:, [robot.names.index(model.body(body).name) for body in bodies]]
    assert np.abs(ours[..., :3, 3] - places[:, bodies]).max() < TOLERANCE
    assert np.abs(ours[..., :3, :3].reshape(POSES, -1, 9) - turns[:, bodies]).max() < TOLERANCE

    times = microseconds(
        {
            "MuJoCo's mj_kinematics": with_mujoco,
            "Pinocchio's forwardKinematics": with_pinocchio,
            "the same, with nothing copied out": pinocchio_alone,
            "skelview, one thread": on_one_thread,
            "skelview": lambda: robot.matrices(values),
        }
    )
    print(f"{POSES} poses of {robot!r}, in microseconds a pose")
    baseline = times["MuJoCo's mj_kinematics"]
    for name, own in times.items():
        print(f"  {name:36}{own:7.3f}{baseline / own:7.1f}×")
    if baseline / times["skelview"] < REQUIRED_RATIO:
        print(f"skelview must be {REQUIRED_RATIO} times as fast as the loop over MuJoCo", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
