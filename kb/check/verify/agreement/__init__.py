"""Holds the records against each other: conflicts, likely duplicates, and what a model was unsure of."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from kb.base.progress import Progress, silently
from kb.check.verify.agreement.pairs import Pair, near_pairs
from kb.check.verify.agreement.reports import doubtful, finding_of
from kb.check.verify.agreement.rules import Verdict, verdict_on
from kb.check.verify.finding import Finding
from kb.index.catalog import Catalog
from kb.index.closeness import Closeness
from kb.index.scope import REVIEWED
from kb.store.changes import Change
from kb.store.snapshot import Snapshot
from kb.store.store import Store

if TYPE_CHECKING:
    from kb.agents.runtime import Runtime


class Agreement(NamedTuple):
    findings: list[Finding]
    notes: list[str]


def findings_in(catalog: Catalog, runtime: "Runtime | None", progress: Progress) -> Agreement:
    """Dismissed findings too."""
    # A review needs only `findings_on`, and should not wait for the runtime and the vectors to load.
    from kb.check.verify.agreement.meaning import is_near, judged, reworded

    closeness = Closeness(catalog.store.repository, dry=catalog.store.dry or bool(runtime and runtime.dry_run))
    verdicts, undecided = [], []
    for pair in near_pairs(catalog, progress):
        if verdict := verdict_on(*pair) or reworded(pair, closeness):
            verdicts.append((pair, verdict))
        elif runtime and is_near(pair):
            undecided.append(pair)
    notes = [closeness.note] if closeness.note else []
    if runtime:
        verdicts += judged(undecided, runtime, progress, notes)
    return Agreement([*_findings(verdicts), *doubtful(catalog)], notes)


def findings_on(store: Store, proposed: Snapshot, changes: Collection[Change]) -> list[Finding]:
    """The open findings that changed records would take part in. They go by words alone, as every clone has those."""
    ids = {c.id for c in changes if c.id in proposed.records and c.before.record != c.after.record}
    if not ids:
        return []
    catalog = Catalog(store, REVIEWED, proposed)
    verdicts = ((pair, verdict) for pair in near_pairs(catalog, silently, ids) if (verdict := verdict_on(*pair)))
    found = [*_findings(verdicts), *doubtful(catalog, ids)]
    return [finding for finding in found if finding.id not in proposed.entries]


def _findings(verdicts: Iterable[tuple[Pair, Verdict]]) -> list[Finding]:
    found = filter(None, (finding_of(pair, verdict) for pair, verdict in verdicts))
    return sorted(found, key=lambda finding: (finding.kind, finding.records))
