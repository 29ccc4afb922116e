"""Words each verdict as a finding."""

from collections.abc import Container, Iterator

from kb.base.text import clipped
from kb.check.verify.agreement.pairs import Pair
from kb.check.verify.agreement.positions import Position
from kb.check.verify.agreement.rules import Verdict
from kb.check.verify.finding import Finding, Side, finding_id
from kb.index.catalog import Catalog
from kb.records.fields import edited_fields

_LOW_CONFIDENCE = 0.6
_TITLE_LETTERS = 120


def finding_of(pair: Pair, verdict: Verdict) -> Finding | None:
    """None for a conflict in which one side is only proposed, or is no decision or rule."""
    older, newer = pair
    if verdict.kind == "conflict" and not all(map(_binds, pair)):
        return None
    ids, names = (older.id, newer.id), " and ".join(map(_named, pair))
    if verdict.kind == "duplicate":
        message, hint = f"{names} seem to be one.", f"Keep one: `kb dismiss {newer.id} --reason 'Repeats {older.id}'`."
    else:
        is_ordered = older.summary.date and older.summary.date != newer.summary.date
        message = f"{names} disagree."
        command = f"supersede {older.id} --by {newer.id}" if older.summary.kind == "decision" else f"dismiss {older.id}"
        hint = f"If the {'newer' if is_ordered else 'second'} holds: `kb {command}`."
    return Finding(
        # Without the check, so that a dismissal holds whichever check finds the pair.
        id=finding_id(verdict.kind, "", ids),
        kind=verdict.kind,
        check=verdict.check,
        records=ids,
        message=f"{message} {verdict.reason}",
        sides=tuple(Side(text=clipped(one.decision or one.title, 200), record=one.id) for one in pair),
        hint=hint,
        grounding=verdict.grounding,
    )


def doubtful(catalog: Catalog, among: Container[str] | None = None) -> Iterator[Finding]:
    """What a model was unsure of, unless a person has since edited it or said it again, or the code bears it out."""
    snapshot = catalog.snapshot
    for record_id, summary in sorted(catalog.headers.items()):
        entry, file = snapshot.entries.get(record_id), snapshot.unit(record_id).record
        if not (entry and file) or entry.confidence is None or entry.confidence >= _LOW_CONFIDENCE:
            continue
        if not summary.current or summary.change == "removed" or (among is not None and record_id not in among):
            continue
        is_backed = len(summary.sources) > 1 or summary.grounding == "corroborated" or entry.kept
        if is_backed or edited_fields(snapshot.shelf.page(file), entry.fields):
            continue
        quote = next((source.quote for source in summary.sources if source.quote), summary.title)
        yield Finding(
            id=finding_id("low-confidence", "", (record_id,)),
            kind="low-confidence",
            check="confidence",
            records=(record_id,),
            message=f"The model that found “{clipped(summary.title, _TITLE_LETTERS)}” was {entry.confidence:.0%} sure.",
            sides=(Side(text=clipped(quote, 200), record=record_id),),
            hint=f"Correct it with `kb edit {record_id}`, or prune it with `kb dismiss {record_id}`.",
        )


def _binds(position: Position) -> bool:
    return position.summary.kind in ("decision", "business-rule") and position.summary.status != "proposed"


def _named(position: Position) -> str:
    return f"“{clipped(position.title, _TITLE_LETTERS)}” ({position.summary.date or 'undated'})"
