"""Where two people's judgement differs, and which side somebody chose."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct

WHOLE_FILE = "the whole file"
DISMISSAL = "the dismissal"

Choice = Literal["mine", "theirs"]
# Given a record's id, or the path of another file.
Chooser = Callable[[str], Choice | None]


def undecided(subject: str) -> None:
    return None


class Side(Struct, frozen=True):
    branch: str
    # None where this side has no such field, or no such file.
    value: Any


class Conflict(Struct, frozen=True):
    """Two people changed one field. `subject` is a record's id, or the path of another file."""

    subject: str
    title: str
    field: str
    mine: Side
    theirs: Side
    kept: Choice | None = None

    def __str__(self) -> str:
        return f"{self.field} of {self.subject}"

    @property
    def outcome(self) -> str:
        kept, dropped = (self.mine, self.theirs) if self.kept == "mine" else (self.theirs, self.mine)
        return f"{self}: kept the side of {kept.branch}, not that of {dropped.branch}"
