"""What every layout provides. A layout is one way in which a tool stores its conversations."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from kb.base.errors import Unreadable
from kb.records.types import Problem
from kb.sources.chats.archives import failing_as_unreadable, open_bytes
from kb.sources.chats.conversation import Chat, Turn
from kb.sources.chats.lines import first_records
from kb.sources.chats.project import Project
from kb.sources.chats.values import Json

__all__ = [
    "Found",
    "Layout",
    "Project",
    "Sample",
    "config_home",
    "entries",
    "problem_with",
    "reporting",
    "unsupported",
    "version_of",
]

_START_BYTES = 1 << 16


@dataclass
class Found:
    chats: list[Chat] = field(default_factory=list)
    # Where kb looked, whether or not anything was there.
    places: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class Sample:
    """The top of a file, read once for all the layouts that are asked about it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def start(self) -> bytes:
        with open_bytes(self.path) as file:
            return file.read1(_START_BYTES)

    @cached_property
    def records(self) -> list[Json]:
        """The first lines that are JSON objects."""
        return first_records(self.path)


@dataclass(frozen=True, kw_only=True)
class Layout:
    # What its chats have as `layout`.
    name: str
    # Goes by content, since a file that the user names may have been renamed.
    recognises: Callable[[Sample], bool]
    # The project narrows down only a file that holds the chats of many projects.
    open: Callable[[Path, Project | None], list[Chat]]
    read: Callable[[Chat, list[Problem]], Iterator[Turn]]
    # Adds the project's chats, the places that it checked, and what it could not read there.
    find: Callable[[Project, Found], None]


def version_of(*paths: Path) -> str:
    """Changes when any of the files does. Those that do not exist are left out."""
    return "+".join(f"{(status := path.stat()).st_size}-{status.st_mtime_ns}" for path in paths if path.exists())


def config_home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def entries(folder: Path, problems: list[Problem]) -> list[Path]:
    """What a folder holds, by name. One that is not there holds nothing."""
    try:
        return [folder / name for name in sorted(os.listdir(folder))]  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        problems.append(problem_with(folder, error))
        return []


@contextmanager
def reporting(path: Path, problems: list[Problem]) -> Iterator[None]:
    """One file that fails must not hide the others."""
    try:
        with failing_as_unreadable(path):
            yield
    except Unreadable as error:
        problems.append(problem_with(path, error))


def unsupported(path: Path) -> Unreadable:
    """For a file in a tool's store that does not even say whose it is."""
    return Unreadable(f"{path} is unsupported: it is in no form that kb knows.")


def problem_with(path: Path | str, error: OSError | Unreadable) -> Problem:
    message = error.message if isinstance(error, Unreadable) else f"cannot be read: {error.strerror or error}"
    return Problem(str(path), None, message.removeprefix(f"{path} ").removeprefix("is ").rstrip("."))
