"""What one check of the doctor says."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Finding:
    message: str
    # What `repair` does, or without one what a person can do.
    remedy: str
    repair: Callable[[], object] | None = None

    @property
    def hint(self) -> str:
        return f"`kb doctor --fix` {self.remedy}." if self.repair else self.remedy


@dataclass
class Checked:
    # Shown if there are no findings.
    summary: str
    findings: list[Finding] = field(default_factory=list)
