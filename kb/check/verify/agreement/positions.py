"""What a record says: its claims, the question that it answers, and what it turns down."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from kb.check.verify.agreement.rivals import families_of, product_terms
from kb.index.claims import Claim, affirmed_in, claim_in, generic_terms, turned_down_in
from kb.index.passages import plain
from kb.index.terms import small_terms
from kb.records.fields import REJECTED
from kb.records.summary import Summary

_LONGEST_SENTENCE = 200
_LONGEST_BODY = 2000
_MOST_OPTIONS = 12
_SENTENCE_END = re.compile(
    r"(?<=[.!?])\s|,? (?:because|since|so that|due to|which|as it|as they|but|and (?:do |will )?not)\b|[;(]| [—–-] "
)
_PREAMBLE = re.compile(
    r"^(?:we(?:'ve|'ll|’ve|’ll| have| are| will| shall| should)? )(?:(?:decided|chosen|agreed|going) to |now )?", re.I
)
_CHOSEN = re.compile(r"^chosen(?: option)?:? *[\"“]?([^\"”]+)", re.IGNORECASE)
_OPTION_NUMBER = re.compile(r"^(?:option|alternative) \w{1,3}\b\W*", re.IGNORECASE)
_CHOOSES = re.compile(
    r"(?:us(?:e|ing)|adopt(?:ing)?|choose|chose|pick|prefer|go with|standardi[sz]e on|replace +with"
    r"|(?:switch|move|migrate) +to) +(?:of )?(?P<answer>.+?)(?: +(?P<link>for|as|to|in|on|when) (?P<question>.+))?",
    re.IGNORECASE,
)
_PLACES = re.compile(
    r"(?P<question>(?:.+ )?(?:stor(?:e|ed)|keep|kept|persist|cach(?:e|ed)|sav(?:e|ed)|hold|held|put|lives?|host|run"
    r"|deploy|send|sent|publish|writ(?:e|ten)|buil[dt]|manag(?:e|ed)|handl(?:e|ed)|mov(?:e|ed)|migrat(?:e|ed)|switch"
    r"|implement|serv(?:e|ed)|deliver|provision|expos(?:e|ed)|encod(?:e|ed)|seriali[sz](?:e|ed))(?:s|ed)?\b.*?)"
    r" (?P<link>in|into|with|via|through|on|using|to|as) (?P<answer>\S+(?: \S+){0,2})",
    re.IGNORECASE,
)
_NAMES_FIRST = re.compile(r"(?P<answer>\S+(?: \S+)?) (?P<link>as) (?P<question>.+)", re.IGNORECASE)
_FILLERS = """
    new main primary default standard tool library solution technology choice select selection write written
    implement live
"""
_BESIDE = re.compile(r"\b(?:alongside|beside|in addition to|as well as|together with|in front of|on top of) [^.]+")


@dataclass(frozen=True)
class Answer:
    text: str
    chosen: frozenset[str]
    question: frozenset[str]
    families: frozenset[str]
    # How the sentence is built, where it ties a name or one word to its question. Only like is compared with like.
    form: str | None


class Position:
    """Most records are never compared closely, so each part is worked out on first use."""

    def __init__(self, summary: Summary, body: str) -> None:
        self.summary = summary
        self.id, self.title = summary.id, summary.title[:_LONGEST_SENTENCE]
        self._body = f"\n{body}"
        self.decision = plain(self._body.partition("\n## ")[0][:_LONGEST_BODY])
        self.sentence = _PREAMBLE.sub("", _SENTENCE_END.split(self.decision, 1)[0][:_LONGEST_SENTENCE]).rstrip(".")

    @cached_property
    def topic(self) -> frozenset[str]:
        return product_terms(f"{self.title} {self.sentence}") - _small_words()

    @cached_property
    def wording(self) -> frozenset[str]:
        return product_terms(self.decision) - _small_words()

    @cached_property
    def claim(self) -> Claim:
        return claim_in(self.title)

    @cached_property
    def sentence_claim(self) -> Claim:
        return claim_in(self.sentence)

    @cached_property
    def answer(self) -> Answer | None:
        """From the title if that makes a choice, and else from the first sentence."""
        if self.claim.is_denial:
            return None
        if found := _answer_in(self.title):
            return None if self.sentence_claim.is_denial else found
        if option := _CHOSEN.match(self.sentence):
            label = _OPTION_NUMBER.sub("", option[1])
            found = _answer_in(label) or _answer_in(f"Use {label}")
        elif not self.sentence_claim.is_denial:
            found = _answer_in(self.sentence)
        if found and not found.question:
            return Answer(found.text, found.chosen, subject_of(self.title) - found.chosen, found.families, found.form)
        return found

    @cached_property
    def rejected(self) -> list[str]:
        listed = self._body.partition(f"\n{REJECTED}\n")[2].partition("\n## ")[0]
        options = [plain(line[2:_LONGEST_SENTENCE]) for line in listed.splitlines() if line.startswith("- ")]
        labels = [re.split(r": | [—–-] |, because", _OPTION_NUMBER.sub("", option))[0] for option in options]
        return [*turned_down_in(self.title), *turned_down_in(self.sentence), *filter(None, labels[:_MOST_OPTIONS])]

    @cached_property
    def kept_beside(self) -> frozenset[str]:
        """What it expressly adds to."""
        return product_terms(" ".join(_BESIDE.findall(self.decision)))


def subject_of(text: str) -> frozenset[str]:
    """Without the words that any decision might have. The language Go is told from the verb by its capital."""
    return product_terms(text) - _small_words() | ({"go"} if re.search(r"\bGo(?:lang)?\b(?! with)", text) else set())


def _answer_in(text: str) -> Answer | None:
    text = " ".join(affirmed_in(text).split()).rstrip(".")
    for pattern in (_CHOOSES, _PLACES, _NAMES_FIRST):
        if (found := pattern.fullmatch(text)) and (chosen := subject_of(found["answer"])):
            families = families_of(chosen)
            is_name = not next((word for word in found["answer"].split() if subject_of(word)), "a").islower()
            form = "use" if pattern is _CHOOSES else f"{found['link']}".lower()
            is_plain = pattern is not _NAMES_FIRST and (is_name or (len(chosen) == 1 and pattern is _CHOOSES))
            if families or pattern is _CHOOSES or is_plain:
                question = subject_of(found["question"] or "")
                return Answer(found["answer"], chosen, question, families, form if is_plain else None)
    return None


@cache
def _small_words() -> frozenset[str]:
    return product_terms(_FILLERS) | small_terms() | generic_terms()
