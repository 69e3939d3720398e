"""Pictures and films, and calls that take long."""

import threading

import numpy as np
import pytest
import skelview
from conftest import command, python
from PIL import Image

FROM_ABOVE = {"phi": 0, "theta": -90, "ortho": True, "target": (0, 0, 0), "distance": 4, "fov": 90, "show": ["shapes"]}


def test_a_hand_is_drawn_where_the_camera_puts_it(arm):
    image = skelview.render(arm, size=(160, 80), set={"elbow": 90}, background="transparent", **FROM_ABOVE)
    assert image.shape == (80, 160, 4) and image.dtype == np.uint8 and image[0, 0, 3] == 0
    rows, columns = np.nonzero((image[..., 0] > 2 * image[..., 1].astype(int)) & (image[..., 3] > 128))
    # The picture is 8 m high, so a metre is 10 pixels, and the hand is at (2, 1).
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx((100, 30), abs=0.5)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"frame": 5}, ["--frame=5"]), ({"poses": 3, "body": "none"}, ["--poses=3", "--body=none"])],
)
def test_an_array_and_a_file_are_the_commands_picture(walk, options, words):
    assert command("render", "walk.bvh", *words, "--size=96x64", "-o", "command.png").returncode == 0
    skelview.render(walk, out="python.png", size=(96, 64), **options)
    for image in [skelview.render(walk, size=(96, 64), **options), Image.open("python.png")]:
        assert (np.asarray(image) == np.asarray(Image.open("command.png"))).all()


def test_several_figures_and_films_are_written(walk, folder):
    skelview.render([walk, "arm.toml"], out="both.gif", label=["ours", "theirs"], frames=(0, 4), size=(96, 64))
    assert Image.open("both.gif").n_frames == 4
    skelview.render(walk, out=folder / "walk.mp4", frames=(0, 4), size=(96, 64))
    assert (folder / "walk.mp4").read_bytes()[4:8] == b"ftyp"


def test_threads_can_render_at_once(walk):
    images = {}

    def draw(frame):
        images[frame] = skelview.render(walk, frame=frame, size=(48, 48))

    threads = [threading.Thread(target=draw, args=(frame,)) for frame in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert all((images[frame] == skelview.render(walk, frame=frame, size=(48, 48))).all() for frame in range(3))


def test_a_film_for_each_epoch_does_not_grow_the_process():
    program = """
import os, skelview
walk = skelview.open("walk.bvh")
values = walk.values(frames=(0, 3))
def usage():
    megabytes = int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    return megabytes, len(os.listdir("/proc/self/fd")), len(os.listdir("/proc/self/task"))
for epoch in range(90):
    skelview.render(skelview.open("walk.bvh").with_values(values + epoch), out="epoch.gif", size=(128, 128))
    if epoch == 29:
        before = usage()
print(*(after - first for first, after in zip(before, usage())))
"""
    megabytes, files, threads = map(float, python(program).split())
    # Memory that is freed stays with the allocator for a while.
    assert megabytes < 30 and files == 0 and threads == 0


def test_with_no_driver_the_error_says_what_to_install_with_and_without_root():
    program = """
import skelview
try:
    skelview.render("arm.toml")
except skelview.Error as error:
    print(error)
"""
    message = python(program, WGPU_BACKEND="vulkan", VK_DRIVER_FILES="/nowhere", VK_ICD_FILENAMES="/nowhere")
    assert "sudo apt-get install" in message and "conda install" in message


def test_a_server_with_no_runtime_folder_draws_in_silence(monkeypatch):
    monkeypatch.delenv("XDG_RUNTIME_DIR")
    program = "import os, skelview; os.dup2(1, 2); skelview.render('arm.toml', size=(8, 8))"
    assert python(program) == ""


def test_ctrl_c_stops_a_film_while_other_threads_run_and_leaves_no_file():
    program = """
import os, pathlib, signal, threading, time, skelview
def interrupt_once_it_is_writing():
    while not list(pathlib.Path().glob(".skelview*")):
        time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)
skelview.render("arm.toml", size=(16, 16))
threading.Thread(target=interrupt_once_it_is_writing).start()
try:
    skelview.render("walk.bvh", out="long.gif", repeat=10_000, size=(64, 64))
except KeyboardInterrupt:
    while list(pathlib.Path().glob(".skelview*")):
        time.sleep(0.01)
    print(os.path.exists("long.gif"), skelview.render("arm.toml", size=(16, 16)).shape)
"""
    assert python(program) == "False (16, 16, 4)\n"
