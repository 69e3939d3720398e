"""The real window, under Xvfb."""

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import skelview
from conftest import python

SHOULDER_SLIDER = (1200, 132)


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True, check=False).stdout.strip()


def until(is_so):
    deadline = time.monotonic() + 120
    while not (outcome := is_so()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return outcome


def bytes_read_by(process):
    return int(Path(f"/proc/{process}/io").read_text().split()[1])


def window(title="arm.toml - skelview"):
    return until(lambda: xdotool("search", "--name", f"^{title}$"))


def test_a_script_sets_joints_and_reads_back_what_the_user_has_posed(display, arm):
    with skelview.show(arm) as view:
        view.set({"elbow": "0.5rad"})
        assert view.is_open and view.get() == pytest.approx({"shoulder": 0, "elbow": np.degrees(0.5)})
        # The title would have a star if the script's pose counted as unsaved work.
        xdotool("mousemove", "--window", window(), *SHOULDER_SLIDER, "sleep", 0.3, "click", 1)
        until(lambda: view.get()["shoulder"] > 10)
        with pytest.raises(skelview.Error, match="elbow"):
            view.set({"elbwo": 1})
        with pytest.raises(skelview.Error, match=r"\(\.\.\., 3\)"):
            view.set([1, 2])
        posed = view.get()
    view.set({"elbow": 0})
    assert not view.is_open and view.get() == posed


def test_poses_never_wait_for_the_window_or_queue_up(display, arm):
    with skelview.show(arm) as view:
        process = int(xdotool("getwindowpid", window()))
        before = bytes_read_by(process)
        os.kill(process, signal.SIGSTOP)
        # In a queue, these would take over 5 MB, and fill a pipe many times over.
        for step in range(100_001):
            view.set([step / 1000, 45, 0])
        os.kill(process, signal.SIGCONT)
        assert view.get() == {"shoulder": 100, "elbow": 45}
        assert bytes_read_by(process) - before < 2_500_000


def test_the_window_opens_no_network_port(display, arm):
    with skelview.show(arm):
        process = xdotool("getwindowpid", window())
        own = {os.readlink(link) for link in Path(f"/proc/{process}/fd").iterdir()}
        for table in Path(f"/proc/{process}/net").glob("[tu][cd]p*"):
            assert not own & {f"socket:[{line.split()[9]}]" for line in table.read_text().splitlines()[1:]}


def test_the_window_outlasts_its_script(display):
    python("import skelview; skelview.show('arm.toml').set({'elbow': 30})")
    process = int(xdotool("getwindowpid", window()))
    assert Path(f"/proc/{process}").exists()
    os.kill(process, signal.SIGTERM)


def test_with_no_display_show_says_so(arm):
    with pytest.raises(skelview.Error, match="no display"):
        skelview.show(arm)
