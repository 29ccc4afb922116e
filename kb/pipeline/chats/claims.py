"""What a sentence asserts, by its words. Vectors alone cannot tell "use Redis" from "never use Redis"."""

import re
from dataclasses import dataclass
from functools import cache

from kb.index.terms import phrase_terms, question_terms

# What is turned down says nothing of what is chosen.
_CONTRAST = re.compile(
    r"(?:\b(?:instead of|rather than|in place of|over)|, (?:and )?(?:not|never)) .+?"
    r"(?= (?:for|in|as|when|because)\b|[,;:.]\s|$)"
    r"|\bfrom .+?(?= to )|(?<=\breplace ).+?(?= with )",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:no|not|never|cannot|without|avoid\w*|drop(?:s|ped)?|remov\w+|stop|disabl\w+|forbid\w*|ban|banned|reject\w*"
    r"|deprecat\w+|skip|nicht|kein\w*|pas|jamais|nunca|não|не)\b|\b\w+n['’]t\b|不|ない",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=[a-z,:] )[A-Z][\w.+#-]*|`[^`]+`|\w+(?:[_./]\w+)+")
_QUALIFIER = re.compile(r"\b(?:\w{2,}ly|except|unless)\b", re.IGNORECASE)
# Verbs and fillers that one wording has and the next lacks.
_GENERIC = """
    use using used adopt choose chose chosen pick go going switch move migrate replace keep kept store stored save put
    hold held stay stick make run let lets decide decision prefer rely standardise standardize want need always every
    everywhere via through persist storage represent team project
"""
_SHORTEST_PREFIX = 5


@dataclass(frozen=True)
class Claim:
    text: str
    terms: frozenset[str]
    # Names, numbers and qualifiers. A sentence that adds one says something else, however close its vector is.
    decisive: frozenset[str]
    is_denial: bool

    def lacking_in(self, other: "Claim") -> set[str]:
        return {term for term in self.terms - other.terms if not any(_are_akin(term, one) for one in other.terms)}


def claim_in(text: str) -> Claim:
    affirmed = _CONTRAST.sub(" ", text)
    qualifiers = set(phrase_terms(" ".join(_QUALIFIER.findall(affirmed))))
    terms = frozenset({*question_terms(_DENIAL.sub(" ", affirmed)), *qualifiers}) - _generic_terms()
    names = {term for name in _NAME.findall(affirmed) for term in phrase_terms(name)}
    names |= qualifiers | {term for term in terms if any(map(str.isdigit, term))}
    return Claim(text, terms, frozenset(names & terms), len(_DENIAL.findall(affirmed)) % 2 == 1)


def _are_akin(one: str, other: str) -> bool:
    """Such as `postgr` and `postgresql`."""
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) >= _SHORTEST_PREFIX and longer.isalpha() and longer.startswith(shorter)


@cache
def _generic_terms() -> frozenset[str]:
    return frozenset(phrase_terms(_GENERIC))
