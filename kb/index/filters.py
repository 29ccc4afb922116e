"""Narrows records by what their headers say. Listing and search share these rules."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from kb.records.summary import Summary
from kb.records.vocabulary import CLAIM_KINDS, GROUNDINGS, UNSTATED_GROUNDINGS


class Filters(NamedTuple):
    """A record must pass each filter that is given, by any one of its values."""

    kind: Sequence[str] = ()
    status: Sequence[str] = ()
    service: Sequence[str] = ()
    tag: Sequence[str] = ()
    scope: Sequence[str] = ()
    grounding: Sequence[str] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None
    current: bool = False
    stale: bool = False

    def label_groups(self) -> list[list[str]]:
        groundings = self.grounding or [name for name in GROUNDINGS if name not in UNSTATED_GROUNDINGS]
        wanted = {name: getattr(self, name) for name in ("status", "service", "tag", "scope")}
        wanted["kind"] = self.kind or (() if self.stale else CLAIM_KINDS)
        groups = [_labels(name, values) for name, values in (wanted | {"grounding": groundings}).items() if values]
        return groups + [[flag] for flag in ("current", "stale") if getattr(self, flag)]

    def days(self) -> tuple[int, int] | None:
        if self.since or self.until:
            return (self.since or datetime.date.min).toordinal(), (self.until or datetime.date.max).toordinal()
        return None

    def apply(self, summaries: Sequence[Summary]) -> list[Summary]:
        groups, days = self.label_groups(), self.days()
        dated = (one for one in summaries if not days or (one.day and days[0] <= one.day.toordinal() <= days[1]))
        return [one for one in dated if (labels := labels_of(one)) and all(map(labels.intersection, groups))]


def labels_of(summary: Summary) -> set[str]:
    """A record belongs to the services that it lists, and to any whose folder it applies to or is filed in."""
    paths = [*summary.applies_to, *(source.path.rpartition("/")[0] for source in summary.sources if source.is_file)]
    return {
        *(f"{name}:{getattr(summary, name)}" for name in ("kind", "status", "scope", "grounding")),
        *_labels("tag", summary.tags),
        *_labels("service", [*summary.services, *(folder for path in paths for folder in path.split("/"))]),
        *(flag for flag in ("current", "stale") if getattr(summary, flag)),
    }


def _labels(name: str, values: Sequence[str]) -> list[str]:
    return [f"{name}:{value.casefold()}" for value in values]
