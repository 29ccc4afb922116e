"""The technologies that a record's words take up, and those that they turn down."""

import re
from functools import cache
from typing import NamedTuple

from kb.index.claims import claim_in
from kb.index.terms import phrase_terms
from kb.sources import stack

# Also plain words. They count only with their capital, and not at the start of a sentence.
_ALSO_WORDS = """
    Express Spring Rails Slim Gin Echo chi Gorilla Vapor React Angular Electron Click Cobra clap Commander Diesel
    Hibernate Spanner Spark Transformers Sentry Passport Helm Jest Oracle Pulsar Flutter Locust Playwright Airflow
"""
_SHORT_NAMES = {"postgres": "PostgreSQL", "mongo": "MongoDB", "k8s": "Kubernetes", "gcp": "Google Cloud"}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")


class Stance(NamedTuple):
    taken: frozenset[stack.Named]
    refused: frozenset[stack.Named]


def stance_of(title: str, opening: str, rejected: str) -> Stance:
    """`rejected` lists options, each with its reason after a colon."""
    options = "\n".join(line.partition(": ")[0] for line in rejected.splitlines())
    taken, refused = set(), set(named_in(options))
    for sentence in (title, *_SENTENCE_END.split(opening)):
        if not (found := named_in(sentence)):
            continue
        claim = claim_in(sentence)
        for named, words in found.items():
            if not claim.is_denial and claim.terms.issuperset(phrase_terms(words)):
                taken.add(named)
            elif sentence == title:
                refused.add(named)
    # "Self-hosted Redis" may be the rejected option of a decision for Redis.
    refused -= set(named_in(title)) & taken
    return Stance(frozenset(taken - refused), frozenset(refused - taken))


def named_in(text: str) -> dict[stack.Named, str]:
    """Each with the words that name it."""
    pattern, by_name = _names()
    return {by_name[found[0].lower()]: found[0] for found in pattern.finditer(text)}


@cache
def _names() -> tuple[re.Pattern[str], dict[str, stack.Named]]:
    known = {named.name.lower(): named for named in stack.every_technology()}
    known |= {short: known[name.lower()] for short, name in _SHORT_NAMES.items()}
    plain = {word.lower(): word for word in _ALSO_WORDS.split()}
    choices = (
        rf"(?<=[^.!?\s] ){plain[name]}" if name in plain else f"(?ai:{re.escape(name)})"
        for name in sorted(known, key=len, reverse=True)
    )
    return re.compile(rf"(?<![\w/.])(?:{'|'.join(choices)})(?!\w)"), known
