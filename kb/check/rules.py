"""Rules as a check applies them. The hook loads this on every commit, so it imports next to nothing."""

import bisect
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from kb.base.expressions import compile_expression
from kb.sources.ownership import is_foreign

ANY_SOURCE = "*"
_LAST_CHARACTER = "\U0010ffff"


class Ruling(NamedTuple):
    """A decision, as far as someone whom it stops needs to know it."""

    id: str
    title: str
    number: str | None
    reason: str
    # On the knowledge branch.
    file: str
    # The document that it came from, and the entry of that if it is a log.
    source: str | None
    anchor: str

    @property
    def label(self) -> str:
        return self.number or self.id


class Reach(NamedTuple):
    """The paths that a rule covers. The expressions are empty where no pattern was given."""

    included: str
    excluded: str
    # Each covered path begins with one of these, which spares most rules compiling anything.
    prefixes: tuple[str, ...]
    # The vendored and generated folders that its patterns name. Others are left out.
    foreign: tuple[str, ...]

    def covers(self, path: str) -> bool:
        if not path.startswith(self.prefixes) or (self.included and not _matches(self.included, path)):
            return False
        if is_foreign(path) and not any(folder in f"/{path}" for folder in self.foreign):
            return False
        return not self.exempts(path)

    def exempts(self, path: str) -> bool:
        return bool(self.excluded) and _matches(self.excluded, path)

    def among(self, sorted_paths: Sequence[str], is_wanted: Callable[[str], object] = bool) -> Iterator[str]:
        for prefix in self.prefixes:
            start, end = (bisect.bisect_left(sorted_paths, bound) for bound in (prefix, prefix + _LAST_CHARACTER))
            yield from filter(self.covers, filter(is_wanted, sorted_paths[start:end]))


class Rule(NamedTuple):
    """One thing that one decision forbids."""

    decision: Ruling
    kind: str
    target: str
    hint: str
    applies_to: tuple[str, ...]
    exceptions: tuple[str, ...]
    reach: Reach
    # Why it cannot be applied as it is written.
    fault: str = ""

    def __str__(self) -> str:
        return f"the {self.kind} {self.target}" if self.kind else "a rule"

    @property
    def ends(self) -> tuple[str, str]:
        """Where a forbidden edge comes from, which may be ANY_SOURCE, and where it goes."""
        source, _, target = self.target.rpartition("->")
        return source.strip() or ANY_SOURCE, target.strip()

    def covers(self, path: str) -> bool:
        """A decision's own document is bound to mention what it forbids."""
        return self.reach.covers(path) and path != self.decision.source


class Rulebook(NamedTuple):
    rules: list[Rule]
    # Why there may be more rules than these.
    problems: list[str]
    # The code that the decisions were last read from.
    scanned: str | None
    # The readers of manifests are slow to load, so what their files are called is kept here.
    manifest_names: str
    # The folder of each service in the reviewed graph, with its names.
    services: list[tuple[str, tuple[str, ...]]]


def _matches(expression: str, path: str) -> bool:
    return compile_expression(expression).search(path.encode(errors="replace")) is not None
