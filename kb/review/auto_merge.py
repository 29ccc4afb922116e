"""Which proposals may merge with nobody looking: those that only repeat code and documents reviewed already."""

from collections.abc import Iterable

from kb.base.errors import KbError
from kb.records import layout
from kb.review.offer import Offer
from kb.store.changes import Change
from kb.store.judgement import shows_judgement

TOPICS = (layout.DECISIONS, layout.GRAPH)
_FROM_THE_REPOSITORY = ("structural", "stated", "corroborated")


def require_topics(topics: Iterable[str]) -> None:
    for topic in topics:
        if topic not in TOPICS:
            raise KbError(f"auto_merge takes {' and '.join(TOPICS)}, not `{topic}`. All else waits for a person.")


def is_opted_in(offer: Offer) -> bool:
    """Goes by the remote's settings, so that a proposal cannot opt itself in."""
    return offer.topic in offer.store.settings_at(offer.base).auto_merge


def reason_to_wait(offer: Offer) -> str | None:
    """Why a proposal needs a person although its topic is opted in."""
    if offer.topic not in TOPICS:
        return f"only {' and '.join(TOPICS)} can merge unreviewed"
    if offer.other_files:
        return f"it changes {offer.other_files[0]}"
    for change in offer.changes:
        if reason := _reason_in(change):
            return f"{change.id} {reason}"
    if not offer.is_of_published_code:
        return "it was scanned from a commit that is not on the remote's source branch"
    return None


def _reason_in(change: Change) -> str | None:
    if change.id in change.proposed.broken:
        return "cannot be read"
    snapshot = change.reviewed if change.after.absent else change.proposed
    entry, record = snapshot.entries.get(change.id), snapshot.records.get(change.id)
    if entry is None:
        return "was written by a person"
    header = record.header if record else snapshot.nodes.get(change.id)
    is_quoted = record and any(source.quote for source in record.header.sources)
    if entry.producer != change.topic or is_quoted or (header and header.grounding not in _FROM_THE_REPOSITORY):
        return "does not come from a scan of the code or the documents"
    if not change.after.absent and shows_judgement(snapshot.shelf, change.before, change.after):
        return "holds a person's change"
    return "has an edit that its source now disagrees with" if change.overruled else None
