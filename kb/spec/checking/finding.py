"""One thing that is wrong with a design."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning"]


class Finding(Struct, frozen=True):
    line: int
    # The name of the check, which scripts may go by.
    check: str
    message: str
    hint: str = ""
    # Only errors make the exit status 1.
    severity: Severity = "error"
    records: tuple[str, ...] = ()
    by_model: bool = False
