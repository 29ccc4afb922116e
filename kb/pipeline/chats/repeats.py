"""Finds what was said before: in a record, a dismissal or an earlier window.

A missed repeat costs a reviewer a minute, but a reversal that is taken for one loses a decision. So vectors only
confirm what the words allow.
"""

from collections.abc import Iterable
from typing import NamedTuple

from kb.index.claims import CLOSE, Claim, claim_in
from kb.index.closeness import Closeness
from kb.index.shortlist import Shortlist
from kb.pipeline.chats.findings import Verdict

_RESENT = 0.95
_COMPARED = 20
_EFFORT = 5000


class Likeness(NamedTuple):
    """Both are ids, the closest first."""

    repeated: list[str]
    # Near in meaning, but not the same. The new claim may refine or reverse these.
    close: list[str]


class Known:
    """What the records and dismissals claim."""

    def __init__(self, closeness: Closeness) -> None:
        self._closeness = closeness
        self._claims = Shortlist[tuple[Claim, str]](_COMPARED, _EFFORT)

    def add(self, record_id: str, wordings: Iterable[str]) -> None:
        for wording in dict.fromkeys(filter(None, wordings)):
            claim = claim_in(wording)
            self._claims.add(claim.terms, (claim, record_id))

    def like(self, title: str) -> Likeness:
        claim = claim_in(title)
        near = self._claims.near(claim.terms)
        scores = self._closeness.between(claim, [other for other, _ in near])
        ranked = sorted(zip(scores, near, strict=True), key=lambda item: -item[0])
        repeated = dict.fromkeys(key for score, (other, key) in ranked if claim.repeats(other, score))
        close = dict.fromkeys(key for score, (_, key) in ranked if score >= CLOSE and key not in repeated)
        return Likeness(list(repeated), list(close))


class EarlierWindows:
    """A prompt that is sent again, as in a new session, need not be read again."""

    def __init__(self, verdicts: Iterable[Verdict], closeness: Closeness) -> None:
        self._closeness = closeness
        self._windows = Shortlist[tuple[Claim, Verdict]](_COMPARED, _EFFORT)
        for verdict in verdicts:
            if verdict.stands_alone and verdict.outcome in ("kept", "dropped"):
                claim = claim_in(verdict.excerpt)
                self._windows.add(claim.terms, (claim, verdict))

    def original_of(self, verdict: Verdict) -> Verdict | None:
        """A window that repeats none is remembered. One with the same first turn is a fork, or itself as it was."""
        if not verdict.stands_alone:
            return None
        claim = claim_in(verdict.excerpt)
        near = [
            (other, earlier)
            for other, earlier in self._windows.near(claim.terms)
            if earlier.turn != verdict.turn and not (claim.differs_from(other) or claim.lacking_in(other))
        ]
        scores = self._closeness.between(claim, [other for other, _ in near])
        if original := next((one for score, (_, one) in zip(scores, near, strict=True) if score >= _RESENT), None):
            return original
        self._windows.add(claim.terms, (claim, verdict))
        return None
