"""One index of the records of many projects. Whether it is current is told from files, with no process for each."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.base.user_settings import cache_folder, settings_path
from kb.index.fresh import mending
from kb.index.lexical import VERSION, Lexical, open_if_sound

T = TypeVar("T")

MEMBERS, KEYS = "kb:members", "kb:keys"


class Watch(msgspec.Struct, array_like=True):
    """Files, and how each stood before something was read from them."""

    paths: list[str]
    stamps: list[tuple[int, int, int] | None]

    @classmethod
    def over(cls, paths: Iterable[Path | str]) -> "Watch":
        names = list(map(str, paths))
        return cls(names, list(map(_stamp, names)))

    @property
    def holds(self) -> bool:
        return self.stamps == list(map(_stamp, self.paths))


class Member(msgspec.Struct):
    folder: str
    # None if it must be read again each time, because a problem may pass without any ref moving.
    watch: Watch | None
    notes: list[str]


class Members(msgspec.Struct):
    # Over the lists of projects.
    watch: Watch
    by_name: dict[str, Member]


class Reach(NamedTuple):
    """Which projects: a repository with those of its team, the user's own, or both."""

    repository: Repository | None
    personal: bool = True

    @property
    def cache_dir(self) -> Path:
        return self.repository.cache_dir if self.repository else cache_folder()

    @property
    def folder(self) -> Path:
        return self.cache_dir / f"lexical-{VERSION}" / ("projects" if self.personal else "team")

    @property
    def stamp(self) -> str:
        """What decides the lists, and is in no watched file."""
        allowed = self.repository and self.repository.config.get("protocol.file.allow")
        return ascii([str(settings_path()), str(cache_folder()), str(self.cache_dir), allowed])


class Joined(Lexical):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.members = self._own_document(MEMBERS, Members)
        # By project, how many records were read to bring it up to date just now.
        self.read: dict[str, int] = {}

    def keys(self) -> dict[str, list[int]]:
        return self._own_document(KEYS, dict[str, list[int]])


def with_joined(reach: Reach, progress: Progress, use: Callable[[Joined], T]) -> T:
    def updated(*, rebuild: bool) -> Joined:
        # Importing what reads a branch takes longer than a whole search of a current index.
        from kb.index.projects_update import update

        return update(reach, progress, rebuild=rebuild)

    return mending(lambda: _if_current(reach) or updated(rebuild=False), lambda: updated(rebuild=True), use)


def _if_current(reach: Reach) -> Joined | None:
    if (index := open_if_sound(Joined, reach.folder)) is None:
        return None
    watches = [index.members.watch, *(member.watch for member in index.members.by_name.values())]
    is_sound = index.state.stamp == reach.stamp and not index.state.problems
    return index if is_sound and all(watch and watch.holds for watch in watches) else None


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
