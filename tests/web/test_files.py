"""Opening, saving, and work that has not been saved."""

import io
import json
import struct

import numpy as np
import pytest
import tomllib
from browsing import pixels_of, skelview
from PIL import Image
from samples import BLUE, LEG, on_both, red_share, viewport_of

WAIST_SLIDER = (1112, 292)
NPY_CHOICE, EXPORT_BUTTON = (444, 330), (463, 460)
GIF_CHOICE, SAVE_PICTURE_BUTTON, SAVE_FILM_BUTTON = (520, 328), (518, 440), (456, 440)


def pick(viewer, item, paths):
    with viewer.page.expect_file_chooser() as chooser:
        viewer.file_menu(item)
    chooser.value.set_files(paths)


def exported_positions(viewer):
    viewer.file_menu("Export")
    viewer.click(*NPY_CHOICE)
    name, contents = viewer.download(lambda: viewer.click(*EXPORT_BUTTON))
    assert name.endswith(".npy")
    return np.load(io.BytesIO(contents))


def test_an_export_is_a_download_with_the_right_numbers(viewer, site):
    viewer.open(f"{site}?file=../data/leg.bvh&frame=0")
    angles = np.radians([0, 20, 40, 60])
    # The shin hangs along -y, and turns about x.
    feet = np.stack([[0, 10, 20, 30], 40 - 40 * np.cos(angles), -40 * np.sin(angles)], axis=1)
    assert exported_positions(viewer)[:, 2] == pytest.approx(feet, abs=1e-4)


@pytest.mark.parametrize(
    "files",
    [
        ["scene.fbx"],
        ["biped.xml", "bags/joint_states_zstd.mcap"],
        ["biped.xml", "bags/joint_states_lz4.mcap"],
    ],
)
def test_the_readers_that_are_in_c_give_what_the_desktop_gives(viewer, site, data, tmp_path, files):
    model, *motions = files
    skelview("export", model, *(f"--motion={name}" for name in motions), "-o", tmp_path / "desktop.npy", cwd=data)
    viewer.open(f"{site}?file=../data/{model}&frame=0" + "".join(f"&motion=../data/{name}" for name in motions))
    assert exported_positions(viewer) == pytest.approx(np.load(tmp_path / "desktop.npy"), abs=1e-4)


@on_both
def test_a_picture_and_a_gif_are_downloads(viewer, site):
    viewer.open(f"{site}?file=../data/leg.bvh&frame=0&show=bones&background={BLUE}")
    shown = viewport_of(viewer.pixels())
    viewer.file_menu("Save picture")
    name, contents = viewer.download(lambda: viewer.click(*SAVE_PICTURE_BUTTON))
    picture = pixels_of(contents)
    assert name == "leg.png"
    middle = np.s_[100:500, 150:600]
    assert np.abs(picture[middle] - shown[middle]).mean() < 1 and picture[middle].std(axis=(0, 1)).max() > 5

    viewer.file_menu("Save picture")
    viewer.click(*GIF_CHOICE)
    name, contents = viewer.download(lambda: viewer.click(*SAVE_FILM_BUTTON))
    assert name == "leg.gif" and Image.open(io.BytesIO(contents)).n_frames == 4


@on_both
def test_a_bvh_an_fbx_and_a_robots_folder_open(viewer, site, data):
    viewer.open(site)
    pick(viewer, "Open", data / "leg.bvh")
    viewer.shows("leg.bvh")
    pick(viewer, "Open folder", data / "crane")
    viewer.shows("crane.urdf")
    viewer.until(lambda: red_share(viewer.pixels()) > 0.02)
    viewer.drop(data / "scene.fbx")
    viewer.shows("scene.fbx")
    assert red_share(viewer.pixels()) < 0.02
    viewer.drop(data / "crane")
    viewer.shows("crane.urdf")
    viewer.until(lambda: red_share(viewer.pixels()) > 0.02)


def test_a_model_that_is_picked_with_its_meshes_is_one_figure(viewer, site, data):
    rig = data / "crane/meshes/rig.toml"
    rig.write_text('[[node]]\nname = "a"\nshapes = [{ mesh = "base.stl", color = "#ff0000" }]')
    viewer.open(site)
    pick(viewer, "Open", [rig, data / "crane/meshes/base.stl"])
    viewer.shows("rig.toml")
    rig.unlink()
    viewer.until(lambda: red_share(viewer.pixels()) > 0.02)


def test_a_robot_without_its_folder_says_to_give_that(viewer, site, data):
    viewer.open(site)
    viewer.drop(data / "crane/urdf/crane.urdf")
    viewer.until(lambda: "whole folder" in viewer.said())


@on_both
def test_a_rig_is_saved_as_a_download(viewer, site, tmp_path):
    viewer.open(f"{site}?example=humanoid")
    viewer.file_menu("Save rig")
    name, contents = viewer.download(lambda: viewer.press("Enter"))
    assert name == "humanoid.toml"
    (tmp_path / name).write_bytes(contents)
    assert (
        json.loads(skelview("pose", tmp_path / name))["nodes"]
        == json.loads(skelview("pose", "--example=humanoid"))["nodes"]
    )


def test_a_file_that_is_too_large_is_refused_by_name_and_never_read(viewer, site, tmp_path):
    with open(tmp_path / "huge.bvh", "wb") as file:
        file.truncate(5 << 30)
    viewer.open(site)
    viewer.drop(tmp_path / "huge.bvh")
    viewer.until(lambda: "huge.bvh" in viewer.said() and "256 MiB" in viewer.said())
    assert viewer.page.title() == "humanoid - skelview"


def test_sizes_that_would_wrap_in_32_bits_are_refused(viewer, site, tmp_path):
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (65536, 65536, 3), }".ljust(117) + b"\n"
    (tmp_path / "wraps.npy").write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header)
    gltf = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "byteOffset": 2**32 - 4, "count": 3, "type": "VEC3", "componentType": 5126}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + "A" * 48}],
    }
    (tmp_path / "wraps.gltf").write_text(json.dumps(gltf))
    (tmp_path / "wraps.bvh").write_text(LEG.replace("Frames: 4", f"Frames: {2**31 + 1}"))
    viewer.open(site)
    for name in ["wraps.npy", "wraps.gltf", "wraps.bvh"]:
        viewer.drop(tmp_path / name)
        viewer.until(lambda name=name: name in viewer.said() + viewer.page.title())
    assert not viewer.page.is_visible("#cover")


def test_a_load_shows_a_sign_before_it_starts(viewer, site, data):
    viewer.open(site)
    viewer.page.evaluate(
        """() => {
          const read = PageFiles.read;
          window.signs = [];
          PageFiles.read = (path) => (signs.push(sign.hidden ? "" : sign.textContent), read(path));
        }"""
    )
    viewer.drop(data / "scene.fbx")
    viewer.shows("scene.fbx")
    assert set(viewer.page.evaluate("signs")) == {"Reading scene.fbx…"}
    viewer.until(lambda: not viewer.page.is_visible("#sign"))


def test_unsaved_work_on_a_dropped_file_survives_a_reload_which_asks_first(viewer, site, data):
    asked = []
    viewer.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    viewer.open(site)
    viewer.drop(data / "crane")
    viewer.shows("crane.urdf")
    viewer.press("j")
    for _ in range(3):
        viewer.press("ArrowRight")
    viewer.shows("crane.urdf*")
    viewer.page.evaluate("PageStorage.lastWrite")

    viewer.page.reload()
    viewer.wait_until_started()
    assert asked == ["beforeunload"]
    assert "unsaved work on crane.urdf" in viewer.said()
    viewer.press("Tab")
    viewer.press("Enter")
    viewer.shows("crane.urdf*")
    viewer.until(lambda: red_share(viewer.pixels()) > 0.02)
    name, contents = viewer.download(lambda: viewer.press("Control+s"))
    assert name == "crane-pose.toml" and tomllib.loads(contents.decode())["joints"]["slew"] > 0

    # What has been saved is not asked about, or offered again.
    viewer.shows("crane.urdf")
    viewer.page.reload()
    viewer.wait_until_started()
    assert asked == ["beforeunload"] and viewer.page.evaluate("PageStorage.found.length") == 0


def test_a_rig_that_is_built_survives_a_reload_and_is_saved_under_its_name(viewer, site):
    viewer.page.on("dialog", lambda dialog: dialog.accept())
    viewer.open(site).file_menu("New")
    viewer.shows("untitled")
    viewer.press("a")
    viewer.press("a")
    viewer.shows("untitled*")
    viewer.page.evaluate("PageStorage.lastWrite")
    viewer.page.reload()
    viewer.wait_until_started()
    viewer.press("Tab")
    viewer.press("Enter")
    viewer.shows("untitled*")
    viewer.press("Control+s")
    viewer.press("Control+a")
    viewer.page.keyboard.type("lamp")
    viewer.frames()
    name, contents = viewer.download(lambda: viewer.press("Enter"))
    assert name == "lamp.toml" and len(tomllib.loads(contents.decode())["node"]) == 3


def test_work_is_restored_onto_its_own_file_and_not_a_later_one_of_that_name(viewer, site, data, tmp_path):
    (tmp_path / "marker.toml").write_text('[[node]]\nname = "other"')
    viewer.page.on("dialog", lambda dialog: dialog.accept())
    viewer.open(site).drop(data / "marker.toml")
    viewer.shows("marker.toml")
    viewer.press("j")
    viewer.press("ArrowRight")
    viewer.shows("marker.toml*")
    viewer.drop(tmp_path / "marker.toml")
    viewer.shows("marker.toml")
    viewer.page.evaluate("PageStorage.lastWrite")
    viewer.page.reload()
    viewer.wait_until_started()
    viewer.press("Tab")
    viewer.press("Enter")
    viewer.shows("marker.toml*")
    _, contents = viewer.download(lambda: viewer.press("Control+s"))
    assert tomllib.loads(contents.decode())["joints"]["swing"] > 0


def test_the_work_of_a_tab_that_is_open_is_not_offered_to_another(viewer, site):
    viewer.open(site)
    viewer.drag(WAIST_SLIDER, (1200, WAIST_SLIDER[1]))
    viewer.shows("humanoid*")
    viewer.page.evaluate("PageStorage.lastWrite")
    first, viewer.page = viewer.page, viewer.context.new_page()
    assert viewer.open(site).page.evaluate("PageStorage.found.length") == 0
    first.close()
    assert viewer.open(site).page.evaluate("PageStorage.found.length") == 1
