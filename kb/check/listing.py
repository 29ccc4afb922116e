"""The rules and the waivers that there are, and which of them have no effect."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from kb.check.compiling import reasons_to_be_idle, rules_of
from kb.check.rules import Rule
from kb.check.trial import Match
from kb.check.verdict import Verdict
from kb.check.waivers import Waiver, all_waivers
from kb.index.catalog import Catalog
from kb.store.desk import find_record
from kb.store.last_readable import last_readable_headers

WaiverState = Literal["in use", "no reason", "unused", "no such rule"]


class ListedWaiver(NamedTuple):
    path: str
    line: int
    name: str
    reason: str
    state: WaiverState


def listed_rules(catalog: Catalog, name: str | None) -> Iterator[tuple[Rule, str | None]]:
    """Those of one decision, or of all. Each comes with why it is not in force."""
    snapshot = catalog.snapshot
    idle = reasons_to_be_idle(snapshot, last_readable_headers(catalog.store, snapshot, catalog.commit))
    ids = {find_record(catalog.store, name)} & snapshot.records.keys() if name else snapshot.records
    for record_id in sorted(ids):
        reviewed = rules_of(catalog.reviewed, record_id) if record_id in catalog.reviewed.records else []
        for rule in rules_of(snapshot, record_id):
            yield rule, rule.fault or idle.get(record_id) or (None if rule in reviewed else "it is not reviewed")


def listed_waivers(verdict: Verdict) -> list[ListedWaiver]:
    return [
        ListedWaiver(place.path, place.line, waiver.name, waiver.reason, _state(waiver, place, verdict))
        for place, waiver in all_waivers(verdict.change)
    ]


def _state(waiver: Waiver, place: Match, verdict: Verdict) -> WaiverState:
    near = (one for one in verdict.waived if one.path == place.path and one.line - place.line in (0, 1))
    if any(waiver.names(one.rule.decision) for one in near):
        return "in use"
    if not waiver.reason:
        return "no reason"
    return "unused" if any(waiver.names(trial.rule.decision) for trial in verdict.trials) else "no such rule"
