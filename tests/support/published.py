"""Published specifications and programs, taken from the npm registry once and kept outside the tracked files."""

import subprocess
import tarfile
from pathlib import Path

from filelock import FileLock

_CACHE = Path(__file__).parents[2] / ".pytest_cache" / "published"


def npm_file(package, version, path):
    """One file of a package, by its path inside the package."""
    folder = _CACHE / f"{package.replace('/', '+')}@{version}"
    file = folder / "files" / path
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not file.exists():
            with tarfile.open(_archive(f"{package}@{version}", folder)) as archive:
                member = next((one for one in archive if one.name.partition("/")[2] == path), None)
                assert member, f"{package}@{version} has no {path}"
                partial = folder / "partial"
                partial.write_bytes(archive.extractfile(member).read())
            file.parent.mkdir(parents=True, exist_ok=True)
            partial.replace(file)
    return file


def npm_program(package, version, name):
    """A package's program, installed with what it needs."""
    folder = _CACHE / f"{package.replace('/', '+')}@{version}"
    program = folder / "node_modules" / ".bin" / name
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not program.exists():
            command = ["npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", f"{package}@{version}"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
            assert done.returncode == 0, f"npm could not install {package}: {done.stderr}"
    return program


def _archive(specifier, folder):
    archive = folder / "package.tar.gz"
    if not archive.exists():
        command = ["npm", "pack", "--ignore-scripts", "--loglevel=error", specifier]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, f"npm could not get {specifier}: {done.stderr}"
        (folder / done.stdout.split()[-1]).replace(archive)
    return archive
