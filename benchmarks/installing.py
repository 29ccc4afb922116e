"""Installs other projects' packages from their registries, once, into a folder that git ignores.

No code of theirs runs while they are installed.
"""

import os
import shutil
import sys
from pathlib import Path

from benchmarks.bench import progress
from benchmarks.timing import Failed, cost_of

FOLDER = Path(__file__).parent.parent / ".peers"


def from_npm(package: str, version: str, program: str) -> str:
    if not shutil.which("npm"):
        raise Failed("npm is not on PATH")
    folder = FOLDER / f"{package.strip('@').replace('/', '-')}-{version}"
    options = ("--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund")
    _once(folder, ("npm", "install", *options, f"{package}@{version}"))
    return str(folder / "node_modules" / ".bin" / program)


def from_pypi(package: str, version: str, program: str) -> str:
    folder = FOLDER / f"{package}-{version}"
    install = _pip("--python", str(folder), "install", "--only-binary", ":all:", f"{package}=={version}")
    _once(folder, (sys.executable, "-m", "venv", "--without-pip", str(folder)), install)
    return str(folder / "bin" / program)


def source_of(package: str, version: str) -> Path:
    """A package to read, not to run."""
    folder = FOLDER / f"{package}-{version}"
    options = ("--target", str(folder), "--no-deps", "--no-compile", "--only-binary", ":all:")
    _once(folder, _pip("install", *options, f"{package}=={version}"))
    return folder / package


def _pip(*arguments: str) -> tuple[str, ...]:
    return sys.executable, "-m", "pip", "--quiet", *arguments


def _once(folder: Path, *commands: tuple[str, ...]) -> None:
    if (finished := folder / ".installed").exists():
        return
    progress(f"Installing {folder.name}")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for command in commands:
        # With the user's own settings, since only they say how to reach the registry.
        cost_of(command, folder, os.environ)
    finished.touch()
