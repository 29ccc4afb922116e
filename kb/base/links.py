"""Tells a link that a repository brought along, and that leads out of it, from the user's own."""

import os
from pathlib import Path

from kb.base.errors import KbError
from kb.base.git import Git, GitFailed


def without_planted_link(path: Path) -> Path:
    """For a path that the user names, who cannot see from `docs/prd.md` that it stands for a file elsewhere."""
    whole = path.absolute()
    for link in filter(Path.is_symlink, (whole, *whole.parents)):
        place, target = link.parent.resolve() / link.name, Path(os.path.realpath(link))
        if (top := tracked_in(place)) and not is_among_files(target, top):
            raise KbError(
                f"{link} is a committed link to {target}, which is outside the repository's files.",
                "kb follows no such link. If you mean that place, name it yourself.",
            )
    return path


def tracked_in(path: Path) -> Path | None:
    """The top of the working tree whose index has this file or folder."""
    # No commit can hold a `.git`, so only a real repository is asked.
    top = next((folder for folder in path.parents if (folder / ".git").exists()), None)
    if top is None or ".git" in (inside := path.relative_to(top)).parts:
        return None
    try:
        return top if Git(top, top / ".git").run("ls-files", "--", f":(literal){inside.as_posix()}") else None
    except GitFailed as failure:
        if "not a git repository" not in failure.reason:
            raise
        return None


def is_among_files(target: Path, top: Path) -> bool:
    return target.is_relative_to(top) and ".git" not in map(str.lower, target.relative_to(top).parts)
