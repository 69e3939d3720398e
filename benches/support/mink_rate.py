"""Prints the frames a second at which mink follows a robot's links through some poses: with collisions, and without.

usage: mink_rate.py ROBOT.xml QPOS.npy

Every goal can be reached, which favours mink. As in GMR, a frame takes up to ten steps, until its error stops falling.
"""

import itertools
import re
import sys
import time

import mink
import mujoco  # type: ignore[import-untyped]
import numpy as np

LINKS = re.compile(r"pelvis$|torso|hip_roll|knee|ankle_roll|shoulder_roll|elbow|wrist_yaw")
MOST_STEPS = 10
LEAST_GAIN = 0.001
MOST_FRAMES = 300


def rate(model: mujoco.MjModel, poses: np.ndarray, limits: list[mink.Limit]) -> float:
    names = [model.body(body).name for body in range(model.nbody) if LINKS.search(model.body(body).name)]
    tasks = [mink.FrameTask(name, "body", position_cost=10, orientation_cost=1, lm_damping=1) for name in names]
    configuration = mink.Configuration(model)
    goals = []
    for pose in poses:
        configuration.update(pose)
        goals.append([configuration.get_transform_frame_to_world(name, "body") for name in names])
    configuration.update(poses[0])

    def error() -> float:
        return float(np.linalg.norm([task.compute_error(configuration) for task in tasks]))

    start = time.perf_counter()
    for targets in goals:
        for task, target in zip(tasks, targets, strict=True):
            task.set_target(target)
        left = error()
        for _ in range(MOST_STEPS):
            velocity = mink.solve_ik(configuration, tasks, 1.0, "daqp", damping=0.1, limits=limits)
            configuration.integrate_inplace(velocity, 1.0)
            before, left = left, error()
            if before - left < LEAST_GAIN:
                break
    return len(goals) / (time.perf_counter() - start)


def main() -> None:
    spec = mujoco.MjSpec.from_file(sys.argv[1])
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], pos=[0, 0, -0.005])
    model, poses = spec.compile(), np.load(sys.argv[2])[:MOST_FRAMES]
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    touching = {tuple(sorted(pair)) for pair in data.contact.geom.tolist()}
    solid = [geom for geom in range(model.ngeom) if model.geom_contype[geom]]
    pairs = [([a], [b]) for a, b in itertools.combinations(solid, 2) if (a, b) not in touching]
    ranges = mink.ConfigurationLimit(model)
    apart = mink.CollisionAvoidanceLimit(
        model, pairs, minimum_distance_from_collisions=0.0, collision_detection_distance=0.02
    )
    print(rate(model, poses, [ranges, apart]), rate(model, poses, [ranges]))


main()
