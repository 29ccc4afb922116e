"""A second look at the pairs that the rules could not judge: by their vectors, and by a chat model."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kb.agents.agent import fenced, share
from kb.agents.prompts.verifier import VERIFIER, Judgement
from kb.agents.runtime import Runtime
from kb.base.progress import Progress
from kb.base.text import clipped, counted
from kb.check.verify.agreement.pairs import Pair
from kb.check.verify.agreement.positions import Position
from kb.check.verify.agreement.rules import Verdict, overlap
from kb.index.claims import Claim
from kb.index.closeness import Closeness
from kb.index.terms import phrase_terms

_NEAR = 0.2
_MOST_JUDGED = 200
_SURE = 0.7
_SHOWN_LETTERS = 700


def is_near(pair: Pair) -> bool:
    return _nearness(pair) >= _NEAR


def reworded(pair: Pair, closeness: Closeness) -> Verdict | None:
    """Vectors only confirm what the words allow, in both the titles and the first sentences."""
    older, newer = pair
    claims = [(older.claim, newer.claim), (older.sentence_claim, newer.sentence_claim)]
    is_allowed = all(_are_repeats(one, other, 1.0) for one, other in claims)
    if not (is_allowed and all(_are_repeats(one, other, *closeness.between(one, [other])) for one, other in claims)):
        return None
    return Verdict("duplicate", "reworded", "They say the same in other words.")


def judged(
    pairs: Sequence[Pair], runtime: Runtime, progress: Progress, notes: list[str]
) -> Iterator[tuple[Pair, Verdict]]:
    nearest = sorted(pairs, key=_nearness, reverse=True)[:_MOST_JUDGED]
    if len(pairs) > len(nearest):
        notes.append(f"The model was given only the nearest {len(nearest)} of {len(pairs):,} pairs of records.")
    texts = [f"{fenced('first', _shown(older))}\n{fenced('second', _shown(newer))}" for older, newer in nearest]
    failures: Counter[str] = Counter()
    for pair, outcome in zip(nearest, runtime.run_all(VERIFIER, texts, progress, "Judging pairs"), strict=True):
        if outcome.failure and outcome.failure.kind != "not-run":
            failures[outcome.failure.message] += 1
        for said in outcome.outputs:
            if said.relation == "compatible" or share(said.confidence) < _SURE:
                continue
            if _quotes_both(said, pair):
                yield pair, Verdict(said.relation, "verifier", clipped(said.reason, 240), "model")
            else:
                failures["The model quoted words that are not there."] += 1
    notes += [f"{counted(count, 'pair')} of records went unjudged. {why}" for why, count in failures.items()]


def _are_repeats(one: Claim, other: Claim, closeness: float) -> bool:
    return len(one.terms & other.terms) > 1 and one.repeats(other, closeness) and other.repeats(one, closeness)


def _nearness(pair: Pair) -> float:
    older, newer = pair
    return max(overlap(older.topic, newer.topic), overlap(older.claim.terms, newer.claim.terms))


def _shown(position: Position) -> str:
    rejected = f"\nRejected: {clipped('; '.join(position.rejected), _SHOWN_LETTERS // 2)}" if position.rejected else ""
    return f"{position.title}\n{clipped(position.decision, _SHOWN_LETTERS)}{rejected}"


def _quotes_both(said: Judgement, pair: Pair) -> bool:
    quotes = (" ".join(phrase_terms(quote)) for quote in (said.first_quote, said.second_quote))
    return all(quote and quote in " ".join(phrase_terms(_shown(one))) for quote, one in zip(quotes, pair, strict=True))
