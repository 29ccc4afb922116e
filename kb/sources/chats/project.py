"""Tells the project's conversations from all the others in a tool's store."""

import os
import re
from collections.abc import Iterable
from pathlib import Path


class Project:
    """The folders of a repository's worktrees, and the addresses of its remotes."""

    def __init__(self, folders: Iterable[Path | str], remotes: Iterable[str] = ()) -> None:
        spellings = (spelling for folder in folders for spelling in (Path(folder), Path(folder).resolve()))
        self.folders = tuple(dict.fromkeys(spellings))
        self.remotes = tuple(remotes)
        self._verdicts: dict[str, bool] = {}

    def owns(self, folder: str) -> bool:
        """Whether a recorded working directory is a worktree, or lies in one and in no repository of its own."""
        if folder not in self._verdicts:
            path = Path(os.path.normpath(folder))
            usable = path.is_absolute() and "\0" not in folder
            self._verdicts[folder] = usable and (self._holds(path) or self._holds(Path(os.path.realpath(path))))
        return self._verdicts[folder]

    def owns_any(self, folders: Iterable[str]) -> bool:
        return any(map(self.owns, folders))

    def has_remote(self, address: str) -> bool:
        return bool(address) and _plain(address) in map(_plain, self.remotes)

    def _holds(self, path: Path) -> bool:
        way_up = [path, *path.parents]
        top = next((place for place, folder in enumerate(way_up) if folder in self.folders), None)
        return top is not None and not any(os.path.lexists(folder / ".git") for folder in way_up[:top])


def _plain(address: str) -> str:
    """The same for a remote's SSH and HTTPS addresses."""
    address = re.sub(r"^(?:[\w+]+://)?(?:[^/@]*@)?", "", address.strip().lower())
    return re.sub(r":(?:\d+/)?/?", "/", address, count=1).rstrip("/").removesuffix(".git")
