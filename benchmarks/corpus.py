"""Generates a repository of decision documents, the same for the same size."""

import datetime
import random
from itertools import accumulate
from pathlib import Path

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_COMMON = """
    the a of to and for with we service order payment queue cache database schema index latency retry token gateway
    deploy cluster region backup audit event stream contract version client timeout storage search report invoice
    refund stock team cost risk migration rollback replica partition lock session tenant limit metric alert because
"""
_VOCABULARY_SIZE = 20_000
_PER_FOLDER = 100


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
        replaces = f"\n\nSupersedes ADR-{number - 7}" if number % 20 == 0 else ""
        return (
            f"# {number}. Use {self.words(4)}\n\nDate: {day}\n\n## Status\n\nAccepted{replaces}\n\n"
            f"## Context\n\n{self.paragraph(4)}\n\n## Decision\n\nWe will {self.words(10)}. {self.paragraph(2)}\n\n"
            f"## Consequences\n\n{self.paragraph(3)}\n"
        )


def write_documents(folder: Path, count: int) -> list[Path]:
    writer, paths = Writer(), []
    for number in range(1, count + 1):
        path = folder / "services" / f"service-{number // _PER_FOLDER}" / "docs" / "adr" / f"{number:05}-choice.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(writer.document(number), "utf-8")
        paths.append(path)
    return paths
