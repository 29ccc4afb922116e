"""One thing that is wrong with a design."""

from collections.abc import Iterable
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


def in_line_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(set(findings), key=lambda one: (one.line, one.check, one.message))
