"""A found decision as the fields of a record."""

from collections.abc import Mapping
from typing import Any

from kb.records.fields import REJECTED, WHY, Fields, record_fields
from kb.records.page import BODY
from kb.sources.documents import FoundDecision

# These depend on the document alone, and not on its neighbours or on the code.
OWN_FIELDS = ("title", "status", "rules", BODY, WHY, REJECTED)


def stated_fields(found: FoundDecision, header: Mapping[str, Any]) -> Fields:
    """`header` holds what only the caller knows, such as ids."""
    stated = {
        "kind": "decision",
        "title": found.title,
        "number": found.number,
        "status": found.status,
        "date": found.date,
        "scope": "technical",
        "grounding": "stated",
        "deciders": found.deciders,
        "tags": found.tags,
        "applies_to": found.applies_to,
        "rules": found.rules,
    }
    return record_fields(stated | dict(header), found.decision, found.why, found.rejected)
