"""The example notebook in real JupyterLab, whose server has no display."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
from browsing import Viewer, launch, pixels_of
from conftest import ROOT
from playwright.sync_api import sync_playwright
from samples import marker_in, red

RUN_ALL = "void window.jupyterapp.commands.execute('notebook:run-all-cells')"
KERNEL_STATUS = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
SAVE = "window.jupyterapp.commands.execute('docmanager:save')"


@pytest.fixture
def lab(folder):
    """Opens a notebook of the test's folder, and gives its tab."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, home = secrets.token_hex(), str(folder / ".jupyter")
    words = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--expose-app-in-browser"]
    words += ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    words += ["--LabApp.extension_manager=readonly"]
    variables = {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_DIR": home, "JUPYTER_DATA_DIR": home, "IPYTHONDIR": home}
    server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *words], env=os.environ | variables)
    address = f"http://127.0.0.1:{port}"
    while True:
        assert server.poll() is None
        try:
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}/api").close()
            break
        except OSError:
            time.sleep(0.2)

    with sync_playwright() as playwright:
        browser = launch(playwright, "webgl2")

        def open_notebook(name):
            tab = Viewer(browser, size=(1300, 900))
            tab.page.goto(f"{address}/lab/tree/{name}?token={token}")
            tab.until(lambda: tab.page.evaluate(KERNEL_STATUS) == "idle")
            return tab

        yield open_notebook
        browser.close()
    server.terminate()
    server.wait()


def write_notebook(path, sources):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell | {"id": f"cell{index}", "source": source} for index, source in enumerate(sources)]
    kernel = {"name": "python3", "display_name": "Python 3"}
    path.write_text(
        json.dumps({"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5})
    )


def saved_after(tab, command, path, last_count):
    """The notebook's cells, once it has run as far as this count."""
    tab.page.evaluate(command)

    def is_saved():
        if tab.page.evaluate(KERNEL_STATUS) != "idle":
            return False
        tab.page.evaluate(SAVE)
        counts = [cell.get("execution_count") or 0 for cell in json.loads(path.read_text())["cells"]]
        return max(counts) >= last_count

    tab.until(is_saved)
    cells = json.loads(path.read_text())["cells"]
    assert [output for cell in cells for output in cell.get("outputs", []) if output["output_type"] == "error"] == []
    return cells


def viewers_in(cells):
    return json.dumps(cells).count("skelviewNotebook.provide(")


def started_view(tab, cell):
    """Scrolls to a cell, and gives its frame once that is drawing."""
    tab.page.evaluate(f"void window.jupyterapp.shell.currentWidget.content.scrollToItem({cell}, 'start')")
    frame = tab.page.locator(f".jp-Cell[data-windowed-list-index='{cell}'] iframe")
    frame.content_frame.locator("#cover").wait_for(state="attached")
    tab.until(lambda: not frame.content_frame.locator("#cover").is_visible())
    return frame


def test_the_example_notebook_runs_and_draws(lab, folder):
    path = folder / "example.ipynb"
    shutil.copy(ROOT / "docs/example.ipynb", path)
    count = sum(cell["cell_type"] == "code" for cell in json.loads(path.read_text())["cells"])
    tab = lab(path.name)
    cells = saved_after(tab, RUN_ALL, path, count)
    assert viewers_in(cells) == 1
    first = next(index for index, cell in enumerate(cells) if viewers_in(cell))
    frame = started_view(tab, first)
    assert frame.content_frame.locator("title").text_content() == "humanoid - skelview"
    assert pixels_of(frame.screenshot()).std() > 15


def test_ten_views_share_one_viewer_which_outlasts_a_second_run_and_a_reload(lab, folder):
    path = folder / "ten.ipynb"
    write_notebook(path, ["import skelview", *["skelview.show('arm.toml', size=(600, 300))"] * 10])
    tab = lab(path.name)
    assert viewers_in(saved_after(tab, RUN_ALL, path, 11)) == 1
    assert viewers_in(saved_after(tab, RUN_ALL, path, 22)) == 1
    assert path.stat().st_size < 8_000_000
    assert red(pixels_of(started_view(tab, 10).screenshot())).sum() > 100

    # Another profile of the browser has only what the notebook holds.
    tab.context.close()
    tab = lab(path.name)
    started_view(tab, 1)
    assert red(pixels_of(started_view(tab, 9).screenshot())).sum() > 100


def test_set_poses_the_view_in_a_cell(lab, folder):
    path = folder / "live.ipynb"
    camera = "phi=0, theta=-90, target=(0, 0, 0), distance=14, show='shapes', size=(600, 420)"
    write_notebook(
        path, [f"import skelview\nview = skelview.show('arm.toml', {camera})", "view.set({'shoulder': 180})"]
    )
    tab = lab(path.name)
    next_cell = "void window.jupyterapp.commands.execute('notebook:run-cell-and-select-next')"
    saved_after(tab, next_cell, path, 1)
    frame = started_view(tab, 0)
    assert marker_in(pixels_of(frame.screenshot()))[0] > 350
    saved_after(tab, next_cell, path, 2)
    tab.until(lambda: marker_in(pixels_of(frame.screenshot()))[0] < 250)
