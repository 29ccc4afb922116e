"""What `kb verify` reports."""

from typing import Literal

from msgspec import Struct

from kb.records.ids import make_id

FindingKind = Literal["drift", "conflict", "duplicate", "low-confidence"]
# Whether rules found it, or a model.
FindingGrounding = Literal["structural", "model"]


class Side(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """One side of a disagreement: a record's words, or a place in the code."""

    text: str
    record: str | None = None
    path: str | None = None
    line: int | None = None


class Finding(Struct, kw_only=True, frozen=True):
    id: str
    kind: FindingKind
    # The check that found it.
    check: str
    records: tuple[str, ...]
    message: str
    sides: tuple[Side, ...]
    # What would settle it.
    hint: str = ""
    grounding: FindingGrounding = "structural"


def finding_id(kind: FindingKind, check: str, records: tuple[str, ...], subject: str = "") -> str:
    """Free of wording and of places in the code, so that a dismissal holds in every clone."""
    return make_id(kind, f"{check} {' '.join(sorted(records))} {subject}")
