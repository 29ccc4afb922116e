"""Boils the file system's events down to hints of where to look. Only the disk says what really changed."""

import enum
import os
import threading
import time
from pathlib import Path

from watchdog import events

from kb.base.repository import Repository
from kb.index.symbols.worktree import is_manifest
from kb.pipeline.watch.folders import GIT_FOLDERS
from kb.sources.code.grammars import language_of

# Opening, reading and closing are not among them, so the system does not even report those.
EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]
# Python does not wake for a signal that comes just as it starts to wait.
_LONGEST_SLEEP_SECONDS = 1.0
_QUIET_SECONDS = 0.25
# Files that never stop changing must not put the update off for ever.
_MOST_SECONDS_TO_SETTLE = 5.0


class Hint(enum.Flag):
    CODE = enum.auto()
    REFS = enum.auto()
    # Which folders should be watched.
    FOLDERS = enum.auto()


NOTHING = Hint(0)
EVERYTHING = ~NOTHING
_FILE_LIST = Hint.CODE | Hint.FOLDERS
_IN_GIT_DIR = {
    **dict.fromkeys(["HEAD", "packed-refs", "refs", "reftable"], Hint.REFS),
    **dict.fromkeys(["index", "info"], _FILE_LIST),
    **dict.fromkeys(["config", "config.worktree"], EVERYTHING),
}


class Hints(events.FileSystemEventHandler):
    def __init__(self, repository: Repository) -> None:
        self._top = repository.top
        # The innermost first, for any of them may lie inside another.
        places = filter(None, [repository.top, repository.git_dir, repository.common_dir])
        self._places = sorted(places, key=lambda folder: -len(folder.parts))
        self._lock, self._arrived = threading.Lock(), threading.Event()
        self._hints = NOTHING
        self._folders: set[Path] = set()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = [Path(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path]
        if isinstance(event, events.EventsLostEvent):
            self.add(EVERYTHING, *paths)
            return
        for path in paths:
            if event.is_directory:
                self.add(self._of_folder(path), path)
            else:
                self.add(self._of_file(path))

    def add(self, hint: Hint, *folders: Path) -> None:
        if hint:
            with self._lock:
                self._hints |= hint
                self._folders.update(folders)
                self._arrived.set()

    def take(self, seconds: float) -> tuple[Hint, set[Path]]:
        """Waits for a hint, and then for things to settle. Also gives the folders that came, went or moved."""
        deadline = time.monotonic() + seconds
        while not self._arrived.wait(_LONGEST_SLEEP_SECONDS):
            if time.monotonic() >= deadline:
                return NOTHING, set()
        deadline = time.monotonic() + _MOST_SECONDS_TO_SETTLE
        while self._arrived.wait(_QUIET_SECONDS) and time.monotonic() < deadline:
            self._arrived.clear()
        with self._lock:
            taken = self._hints, self._folders
            self._hints, self._folders = NOTHING, set()
            self._arrived.clear()
        return taken

    def _of_folder(self, path: Path) -> Hint:
        match self._in_git_dir(path):
            case None:
                return _FILE_LIST
            case ():
                return EVERYTHING
            case [name] if name in GIT_FOLDERS:
                return _IN_GIT_DIR[name] | Hint.FOLDERS
            case _:
                # It may have been filled before its own watch was in place.
                return self._of_file(path)

    def _of_file(self, path: Path) -> Hint:
        if inside := self._in_git_dir(path):
            return NOTHING if path.suffix == ".lock" else _IN_GIT_DIR.get(inside[0], NOTHING)
        if path.name in (".gitignore", ".git"):
            return _FILE_LIST
        return Hint.CODE if language_of(path.name) or is_manifest(path.name) else NOTHING

    def _in_git_dir(self, path: Path) -> tuple[str, ...] | None:
        holder = next((folder for folder in self._places if path.is_relative_to(folder)), self._top)
        return None if holder is None or holder == self._top else path.relative_to(holder).parts
