"""Chooses the folders to watch: few watches, and none in a folder whose files kb would not read."""

import os
from pathlib import Path
from typing import NamedTuple

from kb.base.git import Git, GitFailed
from kb.base.repository import Repository
from kb.sources.ownership import is_foreign

# The folders of a git directory that hold refs, or say what is ignored.
GIT_FOLDERS = ("refs", "reftable", "info")


class Watch(NamedTuple):
    folder: Path
    recursive: bool


def watches_for(repository: Repository) -> set[Watch]:
    watches = _cover(repository.git, repository.top) if repository.top else set()
    # A linked worktree has its own HEAD and index, and shares the rest.
    for git_dir in {repository.git_dir, repository.common_dir}:
        watches.add(Watch(git_dir, recursive=False))
        watches |= {Watch(git_dir / name, recursive=True) for name in GIT_FOLDERS if (git_dir / name).is_dir()}
    return watches


def _cover(git: Git, top: Path) -> set[Watch]:
    """A recursive watch cannot leave anything out. So each folder above one that is left out gets a plain watch."""
    kept, left_out = _walk(git, top)
    above = _ancestors(left_out) | {""}
    return {Watch(top / folder, recursive=folder not in above) for folder in kept if folder.rpartition("/")[0] in above}


def _walk(git: Git, top: Path) -> tuple[list[str], list[str]]:
    """A level at a time, so that git is asked only a few times, and nothing that is left out is entered."""
    # What git tracks counts even inside an ignored folder.
    tracked = _ancestors(git.run("ls-files", "-z").split("\0"))
    kept: list[str] = []
    left_out: list[str] = []
    level = [""]
    while level:
        kept += level
        found = [child for folder in level for child in _children(top, folder)]
        untracked = [folder for folder in found if folder not in tracked]
        unwanted = {folder for folder in untracked if _is_another_repository(top / folder)}
        unwanted |= {folder for folder in found if is_foreign(f"{folder}/")}
        unwanted |= _ignored(git, [folder for folder in untracked if folder not in unwanted])
        left_out += unwanted
        level = [folder for folder in found if folder not in unwanted]
    return kept, left_out


def _children(top: Path, folder: str) -> list[str]:
    try:
        with os.scandir(top / folder) as entries:
            names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        # The symbol index names the files that it cannot read.
        return []
    return [f"{folder}/{name}" if folder else name for name in names]


def _is_another_repository(folder: Path) -> bool:
    return folder.name == ".git" or os.path.lexists(folder / ".git")


def _ignored(git: Git, folders: list[str]) -> set[str]:
    if not folders:
        return set()
    # Without "./", git would read a name that starts with a colon as syntax.
    names = "".join(f"./{folder}\0" for folder in folders)
    try:
        answer = git.run("check-ignore", "--no-index", "-z", "--stdin", stdin=names)
    except GitFailed as failure:
        if failure.status != 1:
            raise
        return set()
    return {name.removeprefix("./") for name in answer.split("\0") if name}


def _ancestors(paths: list[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in found:
            found.add(path)
    return found
