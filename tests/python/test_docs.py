"""The examples of the manual, and the package's types."""

import re
import subprocess
import sys

import numpy as np
import pytest
import skelview
from conftest import ROOT, python


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture(autouse=True)
def clips(folder, stick_figure):
    np.save("sample.npy", stick_figure)
    (folder / "clips").mkdir()
    for index in range(3):
        np.save(f"clips/{index}.npy", stick_figure[index:])
    (folder / "clips/bad.npy").write_text("no array")


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_examples_run_one_after_another(display, page):
    program = "\n".join(example for example in examples(page) if "dask" not in example)
    assert "skelview.show" in program
    python(program + "\nprint('done')")


def test_the_recipe_for_dask_gathers_a_table(folder):
    (recipe,) = [example for example in examples("docs/python.md") if "dask" in example]
    (folder / "recipe.py").write_text(recipe)
    subprocess.run([sys.executable, "recipe.py"], check=True, timeout=300)
    heading, *rows = (folder / "scores.csv").read_text().splitlines()
    assert len(rows) == 4 and "skating_ratio" in heading
    assert [row.split(",")[0] for row in rows if "unreadable" in row] == ["clips/bad.npy"]


def test_a_users_program_is_checked_against_the_packages_types(folder):
    (folder / "mine.py").write_text("import skelview\nnames: int = skelview.open('a').names\n")
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "mine.py"], capture_output=True, text=True, check=False
    )
    assert 'has type "list[str]"' in done.stdout and "Found 1 error" in done.stdout


def test_the_stub_of_the_binding_matches_it():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "skelview._core"], check=True)


def test_every_public_name_has_a_docstring():
    public = [getattr(skelview, name) for name in [*skelview.__all__, "open", "Warning"]]
    for owner in [skelview.Figure, skelview.View]:
        public += [member for name, member in vars(owner).items() if not name.startswith("_")]
    assert [member for member in public if not member.__doc__] == []
