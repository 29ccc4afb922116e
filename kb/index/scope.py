"""Which state of the knowledge a reader asks for."""

from typing import NamedTuple

from kb.base.errors import KbError


class Scope(NamedTuple):
    """`pending` adds what is proposed. `at` is a commit or a date."""

    pending: bool = False
    at: str | None = None

    @property
    def name(self) -> str:
        if self.pending and self.at:
            raise KbError("--pending and --at cannot be combined: git keeps no past of what was pending.")
        return "past" if self.at else "pending" if self.pending else "reviewed"


REVIEWED = Scope()
PENDING = Scope(pending=True)
