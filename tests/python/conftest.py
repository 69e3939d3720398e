import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
import skelview

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "web"))

ARM = """
up = "z"
[[node]]
name = "upper"
steps = [{ hinge = "shoulder", axis = "z" }]
shapes = [{ sphere = 0.2, color = "#00ff00" }]
[[node]]
name = "lower"
parent = "upper"
steps = [{ translate = [2, 0, 0] }, { hinge = "elbow", axis = "z", min = 0, max = 170 }]
[[node]]
name = "hand"
parent = "lower"
steps = [{ translate = [1, 0, 0] }, { hinge = "wrist", axis = "z", follows = { joint = "elbow", times = -1 } }]
shapes = [{ sphere = 0.2, color = "#ff0000" }]
"""


def hand_of_arm(shoulder, elbow):
    first, second = np.radians(shoulder), np.radians(np.add(shoulder, elbow))
    x, y = 2 * np.cos(first) + np.cos(second), 2 * np.sin(first) + np.sin(second)
    return np.stack([x, y, np.zeros_like(x)], axis=-1)


def command(*words):
    program = Path(sysconfig.get_path("scripts")) / "skelview"
    return subprocess.run([program, *map(str, words)], capture_output=True, text=True, check=False)


def python(program, **variables):
    """In a process of its own, whose failure or hang is then a test's."""
    done = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=False,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in a folder with arm.toml, walk.bvh and robot.xml, and has settings of its own."""
    monkeypatch.chdir(tmp_path)
    for name in ["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"]:
        monkeypatch.setenv(name, str(tmp_path))
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"]:
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "arm.toml").write_text(ARM)
    (tmp_path / "robot.xml").write_text((ROOT / "tests/fixtures/biped.xml").read_text())
    assert command("export", "--example=humanoid", "--clip=walk", "-o", "walk.bvh").returncode == 0
    return tmp_path


@pytest.fixture
def arm():
    return skelview.open("arm.toml")


@pytest.fixture
def walk():
    return skelview.open("walk.bvh")


@pytest.fixture
def display(monkeypatch):
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24"], stdout=subprocess.PIPE, text=True
    )
    monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
    yield
    server.terminate()
    server.wait()


@pytest.fixture
def stick_figure():
    """Thirty frames of SMPL's 22 joints, Y up, in a T pose that slides along z at 1 m/s."""
    left = {1: (0.09, 0.85), 4: (0.1, 0.48), 7: (0.1, 0.07), 10: (0.11, 0.01), 13: (0.08, 1.38), 16: (0.18, 1.42)}
    left |= {18: (0.44, 1.42), 20: (0.69, 1.42)}
    joints = np.zeros((22, 3))
    joints[[0, 3, 6, 9, 12, 15], 1] = [0.93, 1.05, 1.18, 1.25, 1.47, 1.56]
    for index, (x, y) in left.items():
        joints[index, :2], joints[index + 1, :2] = (x, y), (-x, y)
    joints[[10, 11], 2] = 0.12
    return joints + np.arange(30)[:, None, None] * [0, 0, 1 / 20]
