"""Lists the code in a working tree, and tells cheaply whether each file has changed."""

import os
import re
import stat
import time
from functools import cache
from pathlib import Path

from kb.base.errors import KbError
from kb.base.git import Git
from kb.base.repository import Repository
from kb.sources.code.grammars import language_of
from kb.sources.ownership import is_foreign

# The stamp of a file that has to be read to know whether it changed.
UNSURE = ""
LINK, SUBMODULE = "link", "submodule"
# A second write within one tick of the file system's clock would leave the same stamp.
_TICK_NANOSECONDS = 2_000_000_000
_MANIFEST = re.compile(r"[tj]sconfig.*\.json|package\.json|go\.mod|Cargo\.toml")


class NoWorkingTree(KbError):
    """The repository is bare."""


def require_top(repository: Repository) -> Path:
    if repository.top is None:
        raise NoWorkingTree(
            "This repository has no working tree, so there is no code to read.", "Run kb in a checkout."
        )
    return repository.top


def stamps(git: Git, top: Path) -> dict[str, str]:
    """Each file of code and each manifest that git tracks or would add, with a text that changes when it does."""
    listing, submodules = _listed(git)
    settled = time.time_ns() - _TICK_NANOSECONDS

    @cache
    def is_linked(folder: str) -> bool:
        return bool(folder) and (is_linked(folder.rpartition("/")[0]) or (top / folder).is_symlink())

    found = dict.fromkeys(submodules, SUBMODULE)
    for path in listing:
        if not (language_of(path) or is_manifest(path)) or is_foreign(path):
            continue
        try:
            status = os.lstat(f"{top}/{path}")
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            found[path] = UNSURE
            continue
        if stat.S_ISLNK(status.st_mode) or is_linked(path.rpartition("/")[0]):
            found[path] = LINK
        elif stat.S_ISREG(status.st_mode):
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
            found[path] = stamp if status.st_ctime_ns < settled else UNSURE
    return found


def staged_blobs(git: Git) -> dict[str, str]:
    """What the files most likely hold, without reading any."""
    rows = (row.partition("\t") for row in git.run("ls-files", "-z", "--stage").split("\0") if row)
    return {path: facts.split()[1] for facts, _, path in rows}


def is_manifest(path: str) -> bool:
    """Whether it is a build file that says where imports lead."""
    return bool(_MANIFEST.fullmatch(path, path.rfind("/") + 1))


def _listed(git: Git) -> tuple[list[str], list[str]]:
    """The files, and the repositories inside this one."""
    files: list[str] = []
    repositories: list[str] = []
    for entry in git.run("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard").split("\0"):
        if not entry.startswith("?"):
            (repositories if entry.startswith("160000", 2) else files).append(entry.partition("\t")[2])
        elif not entry.endswith("/"):
            files.append(entry[2:])
        elif not is_foreign(entry[2:]):
            repositories.append(entry[2:-1])
    return files, repositories


def storable(path: str) -> str:
    """SQLite takes only UTF-8, and a file's name may be anything."""
    return path.encode("utf-8", "backslashreplace").decode()
