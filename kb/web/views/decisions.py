"""The list of records, in three sizes: its first page, every row, and the words that a search looks through."""

import datetime
import re
from collections import Counter
from functools import cache
from typing import Any

from kb.index.catalog import Catalog
from kb.records.summary import Summary
from kb.records.vocabulary import UNSTATED_GROUNDINGS
from kb.web.edition import Edition
from kb.web.markdown import plain_opening
from kb.web.views import Data

PAGE = 50
_WORD = re.compile(r"\w+")


def data(edition: Edition) -> Data:
    catalog = edition.catalog
    records = cache(lambda: newest_first(catalog))
    return {
        "first": lambda: _first_page(catalog, records()),
        "rows": lambda: [_row(catalog, record) for record in records()],
        "words": lambda: {record.id: _words(catalog, record) for record in records()},
    }


def newest_first(catalog: Catalog) -> list[Summary]:
    def age(one: Summary) -> tuple[datetime.date, list[str], str]:
        return one.day or datetime.date.min, [source.path for source in one.sources], one.id

    return sorted(catalog.summaries.values(), key=age, reverse=True)


def brief(record: Summary) -> dict[str, Any]:
    """What `kb.recordLink` and `kb.standing` need."""
    return {name: getattr(record, name) for name in ("id", "kind", "title", "number", "status", "current", "day")}


def _first_page(catalog: Catalog, records: list[Summary]) -> dict[str, Any]:
    """All that the view shows before a filter is set. Its size does not grow with the log."""
    decisions = [one for one in records if one.kind == "decision" and one.grounding not in UNSTATED_GROUNDINGS]
    return {
        "rows": [_row(catalog, record) for record in decisions[:PAGE]],
        "page": PAGE,
        "decisions": len(decisions),
        "current": sum(decision.current for decision in decisions),
        "records": len(records),
        "broken": len(catalog.problems),
        "notes": catalog.notes,
        "unstated": UNSTATED_GROUNDINGS,
        "choices": {
            "status": sorted({record.status for record in records}),
            "kind": [kind for kind, _ in Counter(record.kind for record in records).most_common()],
            "service": sorted({service for record in records for service in record.services}),
            "tag": sorted({tag for record in records for tag in record.tags}),
            "grounding": sorted({record.grounding for record in records}),
        },
    }


def _row(catalog: Catalog, record: Summary) -> dict[str, Any]:
    return brief(record) | {
        "undated": not record.date,
        "grounding": record.grounding,
        "service": record.services,
        "tag": record.tags,
        "stale": record.stale,
        "rules": len(record.rules),
        "opening": plain_opening(catalog.snapshot.records[record.id].body, record.title),
    }


def _words(catalog: Catalog, record: Summary) -> str:
    sources = (f"{source.place} {source.quote or ''}" for source in record.sources)
    text = " ".join([catalog.snapshot.records[record.id].body, record.id, *record.deciders, *sources])
    return " ".join(dict.fromkeys(_WORD.findall(text.lower())))
