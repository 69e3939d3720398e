"""Links, and pages that hold a scene."""

import base64
import gzip
import re
from pathlib import Path

import numpy as np
import pytest
from browsing import ROOT, TARGET, skelview
from samples import BLUE, LEG, marker_in, on_both, red_share, viewport_of

BLANK_OF_THE_BAR = (700, 14)
MARKUP = "<img src=x onerror=window.hacked=1>"


def test_a_copied_link_gives_the_same_view(viewer, new_viewer, site):
    asked = "example=humanoid&set=larm/elbow=-90&theta=30&phi=60&lab=camera&node=larm/lowerarm"
    viewer.open(f"{site}?{asked}")
    first = viewer.pixels()
    link, options = viewer.link(), viewer.options()
    assert link.startswith(f"{site}?example=humanoid&")
    for name, value in (part.split("=", 1) for part in asked.split("&")):
        assert options[name] == [value]
    assert (new_viewer().open(link).pixels() != first).any(axis=-1).mean() < 0.01


def test_a_robot_on_the_site_brings_its_meshes_and_keeps_its_relative_link(viewer, site):
    viewer.open(f"{site}?file=../data/crane/urdf/crane.urdf")
    viewer.shows("crane.urdf")
    assert red_share(viewer.pixels()) > 0.02
    assert viewer.options()["file"] == ["../data/crane/urdf/crane.urdf"]


def test_a_link_can_name_a_package(viewer, site, data):
    robot = (data / "crane/urdf/crane.urdf").read_text().replace("package://crane", "package://parts")
    (data / "apart.urdf").write_text(robot)
    viewer.open(f"{site}?file=../data/apart.urdf&package=parts=../data/crane")
    assert red_share(viewer.pixels()) > 0.02
    assert viewer.options()["package"] == ["parts=../data/crane"]


def test_several_files_of_the_site_open_together(viewer, site):
    viewer.open(f"{site}?file=../data/leg.bvh&file=../data/crane/urdf/crane.urdf")
    viewer.shows("2 files")
    viewer.until(lambda: red_share(viewer.pixels()) > 0.005)


def test_a_file_from_the_users_disk_has_no_link(viewer, site, data):
    viewer.open(site)
    viewer.drop(data / "marker.toml")
    viewer.shows("marker.toml")
    viewer.file_menu("Copy link")
    viewer.until(lambda: "marker.toml is on your computer" in viewer.said())


def test_a_bad_address_gives_a_message_in_which_its_text_stays_text(viewer, site):
    for query, message in [
        (f"example={MARKUP}", "<img src=x"),
        ("example=humanoid&thetta=3", "theta"),
        ("example=humanoid&theta=wide", "wide"),
        ("example=humanoid&lab=kitchen", "kitchen"),
        ("example=humanoid&frame=1&time=1", "--time"),
        ("file=absent.bvh", "this site has no such file"),
        # The fixture checks that this other name of the machine is not asked.
        ("file=http://localhost/a.bvh", "not a relative path"),
        ("file=//localhost/a.bvh", "not a relative path"),
        ("example=humanoid&motion=%5C%5Clocalhost%5Ca.bvh", "not a relative path"),
    ]:
        viewer.open(f"{site}?{query}")
        assert message in viewer.said(), query
        assert viewer.page.evaluate("[window.hacked, document.images.length]") == [None, 1]


@on_both
def test_an_exported_page_opens_from_the_disk_with_its_pose_and_camera(viewer, site, data, tmp_path):
    options = ["set=swing=35", "show=shapes", "theta=20", "phi=70", "distance=3", "target=0,0,1"]
    viewer.open(f"{site}?file=../data/marker.toml&background={BLUE}&{'&'.join(options)}")
    on_site = marker_in(viewport_of(viewer.pixels()))

    words = [f"--{option}" for option in options]
    skelview("export", data / "marker.toml", *words, "--background=#0000ff", "-o", tmp_path / "scene.html")
    viewer.requests.clear()
    viewer.context.set_offline(True)
    viewer.open((tmp_path / "scene.html").as_uri()).shows("marker.toml")
    assert marker_in(viewport_of(viewer.pixels())) == pytest.approx(on_site, abs=0.1)
    assert [request.url for request in viewer.requests if not request.url.startswith("data:")] == [viewer.page.url]


def test_names_cannot_break_out_of_a_page_and_no_path_is_in_it(viewer, data, tmp_path):
    name = f"</script>{MARKUP}".replace(" ", "/")
    clip = tmp_path / "private-folder" / f"{MARKUP}.bvh"
    clip.parent.mkdir()
    clip.write_text(LEG.replace("knee", name))
    skelview("export", clip, data / "crane/urdf/crane.urdf", f"--label={name}", "-o", tmp_path / "both.html")
    skelview("export", clip, "-o", tmp_path / "one.html")

    text = (tmp_path / "both.html").read_text()
    scene = gzip.decompress(base64.b64decode(re.search(r'<script id="scene"[^>]*>([^<]*)<', text)[1]))
    assert name.encode() in scene and "onerror=window" not in text
    for private in [b"private-folder", tmp_path.name.encode(), data.parent.name.encode()]:
        assert private not in scene
    viewer.open((tmp_path / "both.html").as_uri()).shows("2 files")
    assert red_share(viewer.pixels()) > 0.005
    viewer.open((tmp_path / "one.html").as_uri()).shows(clip.name)
    assert viewer.page.evaluate("window.hacked") is None


def test_the_viewer_has_no_path_of_the_machine_that_built_it():
    module = (TARGET / "web" / "skelview.wasm").read_bytes()
    for folder in [Path.home(), ROOT]:
        assert f"{folder}/".encode() not in module


def test_share_makes_a_page_that_can_share_again(viewer, site, data, tmp_path):
    viewer.open(site)
    viewer.drop(data / "crane")
    viewer.shows("crane.urdf")
    viewer.drag((330, 200), (380, 220))
    viewer.click(*BLANK_OF_THE_BAR)
    middle = np.s_[100:450, 300:900]
    shown = viewer.pixels()[middle]
    for copy in ["first.html", "second.html"]:
        name, contents = viewer.download(lambda: viewer.file_menu("Share"))
        assert name == "crane.html" and contents.count(b'<script id="scene"') == 1
        (tmp_path / copy).write_bytes(contents)
        viewer.open((tmp_path / copy).as_uri()).shows("crane.urdf")
        assert np.abs(viewer.pixels()[middle] - shown).mean() < 1


def test_work_on_a_page_survives_its_reload(viewer, data, tmp_path):
    skelview("export", data / "marker.toml", "-o", tmp_path / "scene.html")
    viewer.page.on("dialog", lambda dialog: dialog.accept())
    viewer.open((tmp_path / "scene.html").as_uri())
    viewer.press("j")
    viewer.press("ArrowRight")
    viewer.shows("marker.toml*")
    viewer.page.evaluate("PageStorage.lastWrite")
    viewer.page.reload()
    viewer.wait_until_started()
    viewer.press("Tab")
    viewer.press("Enter")
    viewer.shows("marker.toml*")
