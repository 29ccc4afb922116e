"""What a sentence asserts, by its words. Vectors alone cannot tell "use Redis" from "never use Redis"."""

import re
from dataclasses import dataclass
from functools import cache

from kb.index.terms import phrase_terms, question_terms

# What is turned down says nothing of what is chosen.
_CONTRAST = re.compile(
    r"(?:\b(?:instead of|rather than|in place of)|, (?:and )?(?:not|never)|\bover(?= (?-i:[A-Z`]))) .+?"
    r"(?= (?:for|in|as|when|because)\b|[,;:.]\s|$)|\bfrom \D+?(?= to )|(?<=\breplace ).+?(?= with )",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"(?<![^\W\d])\d+(?:[.,]\d+)*|(?<![-=])[<>]=?|[≤≥]")
_DENIAL = re.compile(
    r"\b(?:no|not|never|cannot|without|avoid\w*|drop(?:s|ped)?|remov\w+|stop|disabl\w+|forbid\w*|ban|banned|reject\w*"
    r"|deprecat\w+|skip|off|nicht|kein\w*|pas|jamais|nunca|não|не)\b|\b\w+n['’]t\b|不|ない",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=[a-z,:] )[A-Z][\w.+#-]*|`[^`]+`|\b\w+(?:[_./]\w+)+")
_QUALIFIER = re.compile(r"\b(?:\w{2,}ly|except|unless|before|after|over|under)\b", re.IGNORECASE)
# Verbs and fillers that one wording has and the next lacks.
_GENERIC = """
    use using used adopt choose chose chosen pick go going switch move migrate replace keep kept store stored save put
    hold held stay stick make run let lets decide decision prefer rely standardise standardize want need always every
    everywhere via through persist storage represent team project
"""
_SHORTEST_PREFIX = 5
_REWORDED = 0.8
# From this closeness on, two claims are about the same thing.
CLOSE = 0.7


@dataclass(frozen=True)
class Claim:
    text: str
    terms: frozenset[str]
    # Names, numbers and qualifiers. A sentence that adds one says something else, however close its vector is.
    decisive: frozenset[str]
    is_denial: bool
    # Its numbers and comparisons in order, and the answer if it begins with a question, which may name each option.
    exact: tuple[str, ...]
    # Each three words that follow one another, if the outer two are terms.
    links: frozenset[tuple[str, str, str]]

    def differs_from(self, other: "Claim") -> bool:
        """In a way that a set of terms does not show, as "A calls B" does from "B calls A"."""
        is_inverted = any(link[::-1] in other.links for link in self.links - other.links)
        return is_inverted or (self.is_denial, self.exact) != (other.is_denial, other.exact)

    def lacking_in(self, other: "Claim") -> set[str]:
        return lacking(self.terms, other.terms)

    def repeats(self, old: "Claim", closeness: float) -> bool:
        added, left_out = self.lacking_in(old), old.lacking_in(self)
        if self.differs_from(old) or (added and left_out) or added & self.decisive:
            return False
        return closeness >= _REWORDED if added or left_out else len(self.terms) > 1 or closeness >= CLOSE


def claim_in(text: str) -> Claim:
    affirmed = affirmed_in(text)
    qualifiers = set(phrase_terms(" ".join(_QUALIFIER.findall(affirmed))))
    terms = frozenset({*question_terms(_DENIAL.sub(" ", affirmed)), *qualifiers}) - generic_terms()
    names = {term for name in _NAME.findall(affirmed) for term in phrase_terms(name)}
    names |= qualifiers | {term for term in terms if any(map(str.isdigit, term))}
    words = phrase_terms(affirmed)
    links = frozenset(link for link in zip(words, words[1:], words[2:], strict=False) if {link[0], link[2]} <= terms)
    is_denial = len(_DENIAL.findall(affirmed)) % 2 == 1
    answer = phrase_terms(text.rpartition("? ")[2]) if "? " in text else []
    return Claim(text, terms, frozenset(names & terms), is_denial, (*_FIGURE.findall(affirmed), *answer), links)


def affirmed_in(text: str) -> str:
    return _CONTRAST.sub(" ", text)


def turned_down_in(text: str) -> list[str]:
    """Such as "instead of Redis"."""
    return _CONTRAST.findall(text)


def lacking(terms: frozenset[str], among: frozenset[str]) -> set[str]:
    return {term for term in terms - among if not any(_are_akin(term, one) for one in among)}


def _are_akin(one: str, other: str) -> bool:
    """Such as `postgr` and `postgresql`."""
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) >= _SHORTEST_PREFIX and longer.isalpha() and longer.startswith(shorter)


@cache
def generic_terms() -> frozenset[str]:
    return frozenset(phrase_terms(_GENERIC))
