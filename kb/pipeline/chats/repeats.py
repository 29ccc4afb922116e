"""Finds what was said before: in a record, a dismissal or an earlier window.

A missed repeat costs a reviewer a minute, but a reversal that is taken for one loses a decision. So vectors only
confirm what the words allow.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from kb.index.claims import Claim, claim_in
from kb.index.closeness import Closeness
from kb.pipeline.chats.findings import Verdict

T = TypeVar("T")

_CLOSE = 0.7
_REWORDED = 0.8
_RESENT = 0.95
_COMPARED = 20
_STEM_LETTERS = 5


class Likeness(NamedTuple):
    """Both are ids, the closest first."""

    repeated: list[str]
    # Near in meaning, but not the same. The new claim may refine or reverse these.
    close: list[str]


class _Shortlist(Generic[T]):
    """Picks the few claims that are worth comparing, by the terms that they share."""

    def __init__(self) -> None:
        self._items: list[tuple[Claim, T]] = []
        self._by_stem: dict[str, list[int]] = defaultdict(list)

    def add(self, claim: Claim, item: T) -> None:
        for stem in _stems(claim):
            self._by_stem[stem].append(len(self._items))
        self._items.append((claim, item))

    def near(self, claim: Claim) -> list[tuple[Claim, T]]:
        shared = Counter(place for stem in _stems(claim) for place in self._by_stem.get(stem, ()))
        ranked = sorted(shared, key=lambda at: (-shared[at] / (len(claim.terms) + len(self._items[at][0].terms)), at))
        return [self._items[place] for place in ranked[:_COMPARED]]


class Known:
    """What the records and dismissals claim."""

    def __init__(self, closeness: Closeness) -> None:
        self._closeness = closeness
        self._claims = _Shortlist[str]()

    def add(self, record_id: str, wordings: Iterable[str]) -> None:
        for wording in dict.fromkeys(filter(None, wordings)):
            self._claims.add(claim_in(wording), record_id)

    def like(self, title: str) -> Likeness:
        claim = claim_in(title)
        near = self._claims.near(claim)
        scores = self._closeness.between(claim, [other for other, _ in near])
        ranked = sorted(zip(scores, near, strict=True), key=lambda item: -item[0])
        repeated = dict.fromkeys(key for score, (other, key) in ranked if _repeats(claim, other, score))
        close = dict.fromkeys(key for score, (_, key) in ranked if score >= _CLOSE and key not in repeated)
        return Likeness(list(repeated), list(close))


class EarlierWindows:
    """A prompt that is sent again, as in a new session, need not be read again."""

    def __init__(self, verdicts: Iterable[Verdict], closeness: Closeness) -> None:
        self._closeness = closeness
        self._windows = _Shortlist[Verdict]()
        for verdict in verdicts:
            if verdict.stands_alone and verdict.outcome in ("kept", "dropped"):
                self._windows.add(claim_in(verdict.excerpt), verdict)

    def original_of(self, verdict: Verdict) -> Verdict | None:
        """A window that repeats none is remembered. One with the same first turn is a fork, or itself as it was."""
        if not verdict.stands_alone:
            return None
        claim = claim_in(verdict.excerpt)
        near = [
            (other, earlier)
            for other, earlier in self._windows.near(claim)
            if earlier.turn != verdict.turn and not (claim.differs_from(other) or claim.lacking_in(other))
        ]
        scores = self._closeness.between(claim, [other for other, _ in near])
        if original := next((one for score, (_, one) in zip(scores, near, strict=True) if score >= _RESENT), None):
            return original
        self._windows.add(claim, verdict)
        return None


def _repeats(new: Claim, old: Claim, closeness: float) -> bool:
    added, left_out = new.lacking_in(old), old.lacking_in(new)
    if new.differs_from(old) or (added and left_out) or added & new.decisive:
        return False
    return closeness >= _REWORDED if added or left_out else len(new.terms) > 1 or closeness >= _CLOSE


def _stems(claim: Claim) -> set[str]:
    return {term[:_STEM_LETTERS] for term in claim.terms}
