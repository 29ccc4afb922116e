"""What an export needs from a tracker."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from kb.remotes.trackers.http import TrackerApi
from kb.remotes.trackers.notes import Notes
from kb.remotes.trackers.prose import Block

Action = Literal["created", "updated", "unchanged", "restored", "archived", "deleted", "left", "planned", "unfinished"]


def digest_of(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]


@dataclass(frozen=True)
class Draft:
    """A ticket or a page, as it should be."""

    # The task's id, or for a page the spec's.
    name: str
    title: str
    blocks: Sequence[Block]
    # The tasks that it waits for.
    after: tuple[str, ...] = ()

    @property
    def digest(self) -> str:
        """Trackers rewrite the markup that they are given, so a change is told by this and not by their text."""
        return digest_of(self.title, self.blocks, self.after)[:12]


@dataclass
class Ticket:
    """One that kb made, as the tracker has it."""

    id: str
    key: str = ""
    url: str = ""
    state: Literal["live", "archived", "deleted"] = "live"
    # These two are those of the draft that it was last written from.
    digest: str = ""
    after: tuple[str, ...] = ()
    # The id of each ticket that blocks it, with the id of the relation.
    blockers: dict[str, str] = field(default_factory=dict)


class Client(ABC):
    _api: TrackerApi

    def __init__(self, place: str, mark: str, notes_folder: Path) -> None:
        """`mark` stands for one spec of one repository."""
        self._place = place
        self._mark = mark
        self._notes_folder = notes_folder
        self.warnings: list[str] = []

    @staticmethod
    @abstractmethod
    def body(draft: Draft) -> Any:
        """The text in the tracker's own markup. Raises `KbError` if it cannot fit. Uses no network."""

    @abstractmethod
    def connect(self) -> None:
        """Checks the key and the place, and writes nothing."""

    def close(self) -> None:
        if hasattr(self, "_api"):
            self._api.close()

    def _notes_for(self, server: str) -> Notes:
        return Notes(self._notes_folder / f"{digest_of(self._mark, server)}.json")


class Tracker(Client):
    @abstractmethod
    def tickets(self, tasks: Sequence[str]) -> dict[str, Ticket]:
        """All that kb made for the spec, by task, also for tasks that it no longer has."""

    @abstractmethod
    def create(self, draft: Draft) -> Ticket: ...

    @abstractmethod
    def update(self, ticket: Ticket, draft: Draft) -> None: ...

    @abstractmethod
    def link(self, blocker: Ticket, blocked: Ticket) -> None: ...

    @abstractmethod
    def unlink(self, relation: str) -> None: ...

    def restore(self, ticket: Ticket, draft: Draft) -> Ticket:
        return self.create(draft)


class Wiki(Client):
    @abstractmethod
    def page(self, draft: Draft) -> Ticket | None:
        """The one that kb made for the spec."""

    @abstractmethod
    def create(self, draft: Draft) -> Ticket:
        """A page with kb's marker, and no text yet."""

    @abstractmethod
    def fill(self, page: Ticket, draft: Draft) -> bool:
        """Writes what differs. Returns whether anything did."""
