import shutil

import pytest
from browsing import ROOT, TARGET, Viewer, launch, served
from playwright.sync_api import sync_playwright
from samples import FILES


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """A site with the viewer in `viewer/`, and the samples beside that in `data/`."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(TARGET / "web", folder / "viewer")
    shutil.copytree(ROOT / "tests" / "fixtures", folder / "data")
    for name, text in FILES.items():
        (folder / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "data" / name).write_text(text)
    return folder


@pytest.fixture(scope="session")
def data(folder):
    return folder / "data"


@pytest.fixture(scope="session")
def site(folder):
    with served(folder) as address:
        yield f"{address}/viewer/"


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(request, playwright):
    """With WebGL2, unless the test asks for other graphics."""
    graphics = getattr(request, "param", "webgl2")
    browser = launch(playwright, graphics)
    browser.graphics = graphics
    yield browser
    browser.close()


@pytest.fixture
def new_viewer(browser, site):
    """Whatever a test does, its pages raise no error, send nothing, and ask nothing of another host."""
    viewers = []

    def make(on=browser, **options):
        viewers.append(Viewer(on, **options))
        return viewers[-1]

    yield make
    for viewer in viewers:
        viewer.context.close()
        assert viewer.errors == []
        for request in viewer.requests:
            assert request.method == "GET"
            assert request.url.startswith((site.removesuffix("viewer/"), "file:", "blob:", "data:")), request.url


@pytest.fixture
def viewer(new_viewer):
    return new_viewer()
