"""Run where only the wheel and its dependencies are installed. It needs no graphics driver."""

import importlib.metadata
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import skelview

assert [need.split(">")[0] for need in importlib.metadata.requires("skelview")] == ["numpy"]
assert (Path(skelview.__file__).parent / "py.typed").exists()

figure = skelview.example("humanoid", clip="wave")
assert figure.positions().shape == (76, len(figure.names), 3)
with tempfile.TemporaryDirectory() as folder:
    page = Path(folder) / "wave.html"
    subprocess.run(
        [Path(sysconfig.get_path("scripts")) / "skelview", "export", "--example=humanoid", "-o", page], check=True
    )
    assert page.stat().st_size > 1_000_000
