"""What a benchmark gives: rows, each a ratio of two measures taken in one run, and the table that shows them."""

from collections.abc import Iterable
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    measured: float
    against: str
    baseline: float
    # The most that the ratio may be.
    target: float | None = None
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.measured / self.baseline

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio > self.target

    def cells(self) -> list[str]:
        measured, baseline = (f"{_figure(value)} {self.unit}".strip() for value in (self.measured, self.baseline))
        verdict = ["", ""] if self.target is None else [f"{self.target:g}", "MISSED" if self.missed else "met"]
        return [self.what, measured, f"{self.against}, {baseline}", _figure(self.ratio), *verdict]


class Unmeasured(NamedTuple):
    """Stands where a row would, so that a failure is never a shorter table."""

    what: str
    reason: str
    # Whether a target went unchecked.
    missed: bool = True

    def cells(self) -> list[str]:
        reason = " ".join(self.reason.replace("|", "/").split())
        return [self.what, f"not measured: {reason}", "", "", "", "MISSED" if self.missed else ""]


def table(rows: Iterable[Row | Unmeasured]) -> str:
    heading = ["What", "Measured", "Against", "Ratio", "Target", "Result"]
    lines = [f"| {' | '.join(cells)} |" for cells in (heading, *(row.cells() for row in rows))]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
