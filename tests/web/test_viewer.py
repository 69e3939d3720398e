"""Starting, drawing, and the mouse and fingers."""

import gzip

import numpy as np
import pytest
from browsing import TARGET, launch, pixels_of, skelview
from samples import BLUE, marker_in, on_both, viewport_of

WAIST_SLIDER, EMPTY_SPACE = (1112, 292), (330, 300)
WAIST_BOX, PLAY_ON_PHONE = (1235, 277), (58, 650)
DEGREES_A_POINT = 0.35
CAMERA = {"theta": "20", "phi": "70", "distance": "3", "target": "0,0,1"}


def query(options):
    return "&".join(f"{name}={value}" for name, value in options.items())


def test_the_webassembly_is_within_five_megabytes_gzipped():
    assert len(gzip.compress((TARGET / "web" / "skelview.wasm").read_bytes(), 6)) <= 5_000_000


@on_both
def test_a_slider_poses_and_a_drag_orbits(browser, viewer, site):
    viewer.open(f"{site}?example=humanoid&theta=10")
    assert viewer.page.evaluate("contextKind") == browser.graphics
    before = viewer.pixels()[:, 230:940]
    viewer.drag(WAIST_SLIDER, (1200, WAIST_SLIDER[1]))
    viewer.shows("humanoid*")
    assert (viewer.pixels()[:, 230:940] != before).any(axis=-1).sum() > 2000

    viewer.drag(EMPTY_SPACE, (EMPTY_SPACE[0] + 100, EMPTY_SPACE[1]))
    options = viewer.options()
    (name, value), *others = [setting.split("=") for setting in options["set"]]
    assert name.endswith("waist") and float(value) > 10 and not others
    assert float(options["theta"][0]) == pytest.approx(10 - 100 * DEGREES_A_POINT, abs=0.01)


@on_both
@pytest.mark.parametrize("ratio", [1, 2])
def test_a_marker_lands_on_the_pixel_that_render_gives(browser, playwright, new_viewer, site, data, tmp_path, ratio):
    # An emulated ratio does not reach the canvas's size in device pixels.
    own_browser = launch(playwright, browser.graphics, f"--force-device-scale-factor={ratio}")
    viewer = new_viewer(on=own_browser, size=(900, 520), device_scale_factor=ratio)
    viewer.open(f"{site}?file=../data/marker.toml&set=swing=35&show=shapes&background={BLUE}&{query(CAMERA)}")
    assert viewer.page.evaluate("canvas.width") == 900 * ratio
    shown = viewport_of(viewer.pixels())
    height, width, _ = shown.shape

    options = [f"--{name}={value}" for name, value in CAMERA.items()]
    options += ["--set=swing=35", "--show=shapes", "--background=#0000ff", f"--size={width}x{height}"]
    skelview("render", data / "marker.toml", *options, "-o", tmp_path / "marker.png")
    rendered = pixels_of((tmp_path / "marker.png").read_bytes())
    assert marker_in(shown) == pytest.approx(marker_in(rendered), abs=0.3)
    viewer.context.close()
    own_browser.close()


@on_both
def test_a_still_viewer_asks_for_no_frames(viewer, site):
    viewer.open(f"{site}?example=humanoid")

    def is_idle():
        before = viewer.page.evaluate("framesAsked")
        viewer.page.wait_for_timeout(1500)
        return viewer.page.evaluate("framesAsked") == before

    viewer.until(is_idle)
    viewer.open(f"{site}?example=humanoid&clip=wave")
    before = viewer.page.evaluate("framesAsked")
    viewer.until(lambda: viewer.page.evaluate("framesAsked") > before + 10)


@pytest.mark.parametrize("browser", ["neither"], indirect=True)
def test_with_no_graphics_the_page_says_so(viewer, site):
    viewer.page.goto(site)
    viewer.page.wait_for_selector("#reload")
    assert "WebGPU or WebGL2" in viewer.page.inner_text("#message")


def test_loading_shows_its_progress(viewer, site):
    held = []
    viewer.page.route("**/skelview.wasm*", lambda route: held.append(route))
    viewer.page.goto(site)
    viewer.until(lambda: held)
    assert viewer.page.is_visible("#progress") and "Loading" in viewer.page.inner_text("#message")
    viewer.page.evaluate(
        "shares = []; new MutationObserver(() => shares.push(progress.value)).observe(progress, {attributes: true})"
    )
    held[0].continue_()
    viewer.wait_until_started()
    assert max(viewer.page.evaluate("shares")) == 1


def test_one_finger_orbits_and_two_zoom_and_pan(new_viewer, site):
    viewer = new_viewer(size=(1024, 768), has_touch=True).open(f"{site}?example=humanoid&{query(CAMERA)}")
    viewer.touch([(220, 300)], [(320, 300)])
    assert float(viewer.options()["theta"][0]) == pytest.approx(20 - 100 * DEGREES_A_POINT, abs=8)

    before = viewer.options()
    # These land on the figure, which must not be posed by them.
    viewer.touch([(420, 300), (500, 300)], [(380, 300), (540, 300)])
    zoomed = viewer.options()
    assert float(zoomed["distance"][0]) == pytest.approx(3 / 2, rel=0.2)
    assert zoomed["theta"] == before["theta"] and "set" not in zoomed

    viewer.touch([(220, 300), (300, 300)], [(220, 400), (300, 400)])
    panned = viewer.options()
    assert float(panned["target"][0].split(",")[2]) > 1.05
    assert float(panned["distance"][0]) == pytest.approx(float(zoomed["distance"][0]), rel=0.01)


def test_one_finger_on_the_figure_poses_it(new_viewer, site):
    viewer = new_viewer(size=(1024, 768), has_touch=True)
    viewer.open(f"{site}?file=../data/marker.toml&show=shapes&background={BLUE}&{query(CAMERA)}")
    pixels = viewer.pixels()
    rows, columns = np.nonzero((pixels == (0, 0, 255)).all(axis=-1))
    marker = marker_in(viewport_of(pixels)) + (columns.min(), rows.min())
    viewer.touch([marker], [marker - (20, 90)])
    options = viewer.options()
    assert float(options["set"][0].removeprefix("swing=")) > 10 and options["theta"] == ["20"]


def test_a_box_that_is_tapped_asks_for_its_text(new_viewer, site):
    viewer = new_viewer(has_touch=True).open(f"{site}?example=humanoid")
    viewer.page.on("dialog", lambda dialog: dialog.accept("25"))
    viewer.tap(*WAIST_BOX)
    viewer.shows("humanoid*")
    assert viewer.options()["set"] == ["waist=25"]


def test_a_phone_has_the_figure_across_its_width_and_the_timeline_under_it(new_viewer, site):
    viewer = new_viewer(size=(360, 700), has_touch=True, is_mobile=True)
    viewer.open(f"{site}?example=humanoid&clip=wave&frame=0&show=shapes&background={BLUE}")
    shown = viewport_of(viewer.pixels())
    assert shown.shape[1] == 360 and shown.shape[0] > 550
    viewer.tap(*PLAY_ON_PHONE)
    viewer.until(lambda: (viewport_of(viewer.pixels()) != shown).any(axis=-1).sum() > 500)
