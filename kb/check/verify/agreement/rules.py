"""Judges two records by their words alone, so that every clone judges alike."""

import re
from typing import Literal, NamedTuple

from kb.check.verify.agreement.positions import Answer, Position, subject_of
from kb.check.verify.agreement.rivals import is_exclusive, product_terms
from kb.check.verify.finding import FindingGrounding
from kb.index.claims import Claim, lacking

_SAME_TEXT = 0.85
_MUCH_THE_SAME_TEXT = 0.5
_FEWEST_TERMS = 6
_ASSENT = product_terms("enable allow permit turn")
_HANDLING = product_terms("build host manage handle send deploy")
# A bare number may only count the records, as in "Phase 2".
_AMOUNT = re.compile(
    r"[$€£]\s?\d|\d\s?(?:%|percent|ms\b|[kmgt]i?b\b|(?:second|minute|hour|day|week|month|year|time|character|space"
    r"|attempt|item|request|replica|approval|reviewer|euro|dollar)s?\b|retries|eur\b|usd\b)",
    re.IGNORECASE,
)


class Verdict(NamedTuple):
    kind: Literal["conflict", "duplicate"]
    check: str
    reason: str
    grounding: FindingGrounding = "structural"


def verdict_on(older: Position, newer: Position) -> Verdict | None:
    conflict = _opposite(older, newer) or _amounts(older, newer) or _rivals(older, newer) or _rejected(older, newer)
    return conflict or _duplicate(older, newer)


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one and other else 0.0


def _opposite(older: Position, newer: Position) -> Verdict | None:
    for denying, other in ((older, newer), (newer, older)):
        for denial, claim in ((denying.claim, other.claim), (denying.sentence_claim, other.sentence_claim)):
            if not denial.is_denial or claim.is_denial or not denial.terms or other.claim.is_denial:
                continue
            # "Never use Redis" also denies "Use Redis for sessions".
            is_outright = other.answer and not lacking(denial.terms, other.answer.chosen | other.answer.question)
            names_it = other.answer and not lacking(other.answer.chosen, denial.terms)
            if _have_same_terms(denial, claim) or (is_outright and names_it):
                return Verdict("conflict", "opposite", "One rules out what the other calls for.")
    return None


def _amounts(older: Position, newer: Position) -> Verdict | None:
    for one, other in ((older.claim, newer.claim), (older.sentence_claim, newer.sentence_claim)):
        if one.exact == other.exact or not (_AMOUNT.search(one.text) and _AMOUNT.search(other.text)):
            continue
        words = [subject_of(re.sub(r"\d+", " ", _AMOUNT.sub(" ", claim.text))) for claim in (one, other)]
        # Where two figures differ, they may be two steps of one scale.
        differing = [len(set(ours.exact) - set(theirs.exact)) for ours, theirs in ((one, other), (other, one))]
        if words[0] and _are_same(*words) and one.is_denial == other.is_denial and differing == [1, 1]:
            return Verdict("conflict", "amounts", "They set different amounts for the same thing.")
    return None


def _rivals(older: Position, newer: Position) -> Verdict | None:
    one, other = older.answer, newer.answer
    if not (one and other) or one.chosen & newer.kept_beside or other.chosen & older.kept_beside:
        return None
    jobs = product_terms(" ".join(families := one.families & other.families))
    ours, theirs = one.chosen - jobs, other.chosen - jobs
    if lacking(ours, theirs) != ours or not _ask_the_same(one, other):
        return None
    if one.families and other.families:
        are_rivals = bool(families) and bool((one.question and other.question) or any(map(is_exclusive, families)))
    else:
        are_rivals = bool(one.question and one.form and other.form) and len({one.form, other.form} - {"use"}) < 2
    reason = f"The first chooses {one.text}, and the second {other.text}, for the same purpose."
    return Verdict("conflict", "rival-choices", reason) if are_rivals else None


def _rejected(older: Position, newer: Position) -> Verdict | None:
    for name, choosing, rejecting in (("first", older, newer), ("second", newer, older)):
        answer, own = choosing.answer, rejecting.answer
        if not answer or (own and not lacking(answer.chosen, own.chosen)):
            continue
        is_same_question = own and _ask_the_same(answer, own)
        if not (is_same_question or (answer.question and not lacking(answer.question, rejecting.topic))):
            continue
        for option in rejecting.rejected:
            terms = subject_of(option)
            if not lacking(answer.chosen, terms) and not lacking(terms, answer.chosen | answer.question):
                reason = f"The {name} chooses {answer.text}, which the other rejects."
                return Verdict("conflict", "chooses-rejected", reason)
    return None


def _duplicate(older: Position, newer: Position) -> Verdict | None:
    if older.claim.differs_from(newer.claim):
        return None
    if older.claim.is_denial and _have_same_terms(older.claim, newer.claim):
        return Verdict("duplicate", "same-choice", "Both rule out the same thing.")
    if older.sentence_claim.is_denial != newer.sentence_claim.is_denial:
        return None
    one, other = older.answer, newer.answer
    alike = overlap(older.wording, newer.wording)
    if one and other and one.question and _choose_the_same(one, other):
        return Verdict("duplicate", "same-choice", f"Both choose {one.text} for the same purpose.")
    if older.sentence_claim.exact != newer.sentence_claim.exact:
        return None
    if _have_same_terms(older.claim, newer.claim):
        # A title such as "Networking" only names a subject, on which there may be many decisions.
        if alike >= _MUCH_THE_SAME_TEXT or not (older.wording and newer.wording) or (one and other and one == other):
            return Verdict("duplicate", "same-words", "They say the same, in much the same words.")
    elif alike >= _SAME_TEXT and len(older.wording) >= _FEWEST_TERMS and _titles_fit(older, newer):
        return Verdict("duplicate", "same-words", "They have much the same text under two titles.")
    return None


def _titles_fit(older: Position, newer: Position) -> bool:
    """Not so where the text is a template's, or where the one word that differs is the subject."""
    differing = older.wording ^ newer.wording
    return all(one.claim.terms & one.wording and not one.claim.terms & differing for one in (older, newer))


def _choose_the_same(one: Answer, other: Answer) -> bool:
    ignored = _HANDLING | product_terms(" ".join(one.families))
    return _are_same(one.chosen, other.chosen) and _are_same(one.question - ignored, other.question - ignored)


def _ask_the_same(one: Answer, other: Answer) -> bool:
    """But for words such as "database", which the choices themselves imply."""
    jobs = product_terms(" ".join(one.families & other.families))
    return _are_same(one.question - jobs, other.question - jobs)


def _have_same_terms(one: Claim, other: Claim) -> bool:
    return bool(one.terms - _ASSENT) and _are_same(one.terms - _ASSENT, other.terms - _ASSENT)


def _are_same(one: frozenset[str], other: frozenset[str]) -> bool:
    return one == other or not (lacking(one, other) or lacking(other, one))
