"""The build backend for `pip install`: maturin, with the web viewer if this machine has the tools to build it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]
from maturin import (
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

TOOLS = ["sh", "cargo", "clang", "llvm-ar"]


def add_web_viewer() -> None:
    """Installs no system package. Without the viewer, only pages and notebooks are missing, and they say so."""
    missing = [tool for tool in TOOLS if not shutil.which(tool)]
    if missing or subprocess.run(["sh", "scripts/build-web"], check=False).returncode != 0:
        cause = f"{', '.join(missing)} not found" if missing else "its build failed"
        print(f"warning: skelview is being built without its web viewer: {cause}", file=sys.stderr)
        return
    viewer = Path(os.environ.get("CARGO_TARGET_DIR", "target")) / "web" / "viewer.html"
    shutil.copyfile(viewer, "python/skelview/viewer.html")


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    add_web_viewer()
    return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))


def build_editable(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    add_web_viewer()
    return str(maturin.build_editable(wheel_directory, config_settings, metadata_directory))
