"""What the business holds to be so: its rules, intents and entities, the concepts, and what nothing explains."""

from typing import Any

from kb.index.catalog import Catalog
from kb.query.system.graph import System
from kb.records.summary import Summary
from kb.records.vocabulary import UNSTATED_GROUNDINGS
from kb.web.edition import Edition
from kb.web.markdown import plain_opening
from kb.web.views import Data
from kb.web.views.decisions import brief, newest_first
from kb.web.views.map import outline

_KINDS = ("business-rule", "intent", "concept", "gap", "industry", "term")


def data(edition: Edition) -> Data:
    return {"all": lambda: _logic(edition)}


def _logic(edition: Edition) -> dict[str, Any]:
    catalog = edition.catalog
    records = [record for record in newest_first(catalog) if record.kind in _KINDS]
    records.sort(key=lambda record: (not record.current, -len(record.members)))
    return {
        "records": [_card(catalog, record) for record in records],
        "entities": outline(System(catalog), ["entity"], local=edition.local),
        "unstated": UNSTATED_GROUNDINGS,
        "broken": len(catalog.problems),
    }


def _card(catalog: Catalog, record: Summary) -> dict[str, Any]:
    return brief(record) | {
        "grounding": record.grounding,
        "stale": record.stale,
        "opening": plain_opening(catalog.snapshot.records[record.id].body, record.title),
        "entities": record.entities,
    }
