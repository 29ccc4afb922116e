"""A record as readers get it: its header, with all that is derived from the other records and from the code."""

import datetime
from collections import defaultdict
from collections.abc import Iterable

from kb.records.types import Header
from kb.records.vocabulary import CLAIM_KINDS, UNSTATED_GROUNDINGS, Kind

RETIRED = ("superseded", "deprecated", "rejected", "withdrawn")
NEVER_ADOPTED = ("proposed", "rejected", "withdrawn")


class Summary(Header, kw_only=True):
    kind: Kind  # type: ignore[assignment]
    file: str
    # The tables that it names.
    entities: tuple[str, ...] = ()
    # The day on which git first saw the source, for a record that states no date.
    first_seen: datetime.date | None = None
    current: bool = True
    superseded_by: tuple[str, ...] = ()
    # Those of `superseded_by` that were adopted.
    replaced_by: tuple[str, ...] = ()
    # Adopted successors whose files are broken now. Unlike those above, they cannot be looked up.
    replaced_by_broken: tuple[str, ...] = ()
    stale: bool = False
    stale_reason: str | None = None
    pending: bool = False
    # What the proposal does to it: new, changed, removed and so on.
    change: str | None = None

    @property
    def day(self) -> datetime.date | None:
        return self.date or self.first_seen

    @property
    def is_claim(self) -> bool:
        return self.kind in CLAIM_KINDS

    @property
    def is_the_teams(self) -> bool:
        """Whether it is shown to a reader who did not ask for its kind or its grounding."""
        return self.is_claim and self.grounding not in UNSTATED_GROUNDINGS

    @property
    def standing(self) -> str:
        """A fact seldom has a status, and goes by its kind."""
        return self.kind if self.kind != "decision" and self.status == "unknown" else self.status


def derive_standing(summaries: Iterable[Summary], settled: Iterable[Header], broken: Iterable[Header] = ()) -> None:
    """Fills in successors, and who is current. Only the `settled` headers, which were reviewed, can retire a record.

    `broken` are reviewed too, and are as they were when they could last be read.
    """
    by_id = {summary.id: summary for summary in summaries}
    stated, adopted, unreadable = _successors(by_id.values()), _adopted(settled), _adopted(broken)
    for summary in by_id.values():
        summary.superseded_by = tuple(sorted({*stated[summary.id], *adopted[summary.id]}))
        summary.replaced_by = tuple(sorted(adopted[summary.id]))
        summary.replaced_by_broken = tuple(sorted(unreadable[summary.id]))
        summary.current = summary.status not in RETIRED and not (summary.replaced_by or summary.replaced_by_broken)


def _adopted(headers: Iterable[Header]) -> dict[str, set[str]]:
    return _successors(header for header in headers if header.status not in NEVER_ADOPTED)


def _successors(headers: Iterable[Header]) -> dict[str, set[str]]:
    successors = defaultdict(set)
    for header in headers:
        for replaced in set(header.supersedes) - {header.id}:
            successors[replaced].add(header.id)
    return successors
