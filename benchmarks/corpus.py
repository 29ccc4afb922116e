"""Generates a repository of decision documents, the same for the same size."""

import datetime
import random
from itertools import accumulate
from pathlib import Path

QUESTION = "why do we retry a payment refund after the gateway timeout?"
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_COMMON = """
    the a of to and for with we service order payment queue cache database schema index latency retry token gateway
    deploy cluster region backup audit event stream contract version client timeout storage search report invoice
    refund stock team cost risk migration rollback replica partition lock session tenant limit metric alert because
"""
_VOCABULARY_SIZE = 20_000
_PER_FOLDER = 100
_REPLACING_EVERY = 20
_REPLACED_AFTER = 7


class Writer:
    """Draws words by Zipf's law, so that some are in nearly every document and most are rare, as in real text."""

    def __init__(self) -> None:
        self._random = random.Random(1)
        invented = ("".join(self._random.choices(_SYLLABLES, k=3)) for _ in range(_VOCABULARY_SIZE))
        self._words = [*_COMMON.split(), *invented]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def words(self, count: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=count))

    def paragraph(self, sentences: int) -> str:
        return " ".join(f"{self.words(self._random.randint(8, 16)).capitalize()}." for _ in range(sentences))

    def document(self, number: int) -> str:
        day = datetime.date(2015, 1, 1) + datetime.timedelta(days=number // 3)
        replaces = f"\n\nSupersedes ADR-{number - _REPLACED_AFTER}" if number % _REPLACING_EVERY == 0 else ""
        return (
            f"# {number}. Use {self.words(4)}\n\nDate: {day}\n\n## Status\n\nAccepted{replaces}\n\n"
            f"## Context\n\n{self.paragraph(4)}\n\n## Decision\n\nWe will {self.words(10)}. {self.paragraph(2)}\n\n"
            f"## Consequences\n\n{self.paragraph(3)}\n"
        )


def documents(count: int, rules: int = 0) -> dict[str, str]:
    """By path. The first decisions that nothing replaces each state a rule."""
    writer, numbers = Writer(), range(1, count + 1)
    current = [number for number in numbers if (number + _REPLACED_AFTER) % _REPLACING_EVERY]
    headers = {number: _rule(index) for index, number in enumerate(current[:rules])}
    return {_path(number): headers.get(number, "") + writer.document(number) for number in numbers}


def write_files(folder: Path, files: dict[str, str]) -> list[Path]:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")
    return [folder / path for path in files]


def deprecate(document: Path) -> None:
    document.write_text(document.read_text("utf-8").replace("Accepted", "Deprecated"), "utf-8")


def _path(number: int) -> str:
    return f"services/service-{number // _PER_FOLDER}/docs/adr/{number:05}-choice.md"


def _rule(number: int) -> str:
    """Of ten, four forbid an import, four a pattern, one a dependency and one an edge. Half hold everywhere."""
    kinds = [
        *[f"forbid_import: legacy_{number}"] * 4,
        *[rf"forbid_pattern: '\bunsafe_{number}\s*\('"] * 4,
        f"forbid_dependency: legacy-{number}",
        f"forbid_edge: service-{number // 10} -> db",
    ]
    paths = f"applies_to: [services/service-{number // 10}/**]\n" if number % 2 else ""
    return f"---\n{paths}rules:\n  - {kinds[number % 10]}\n---\n"
