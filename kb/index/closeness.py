"""How close two short texts are in meaning: by their vectors, or by their words where there is no model for that."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kb.base.repository import Repository
from kb.index.claims import Claim
from kb.index.embedders import Unavailable

if TYPE_CHECKING:
    from kb.index.text_vectors import TextVectors


class Closeness:
    """`note` says so once it has had to go by words."""

    def __init__(self, repository: Repository, *, dry: bool = False) -> None:
        self.note: str | None = None
        self._repository = repository
        self._dry = dry

    def between(self, claim: Claim, others: Sequence[Claim]) -> list[float]:
        if others and self.note is None:
            try:
                rows = self._vectors.of([claim.text, *(other.text for other in others)])
                return [float(cosine) for cosine in rows[1:] @ rows[0]]
            except Unavailable as error:
                self.note = f"Repeats were told by their words alone. {error.message}"
        return [_shared(claim, other) for other in others]

    @cached_property
    def _vectors(self) -> "TextVectors":
        # numpy is slow to load, and many runs have nothing to compare.
        from kb.index.text_vectors import TextVectors

        return TextVectors(self._repository.cache_dir, dry=self._dry)


def _shared(one: Claim, other: Claim) -> float:
    terms = len(one.terms) + len(other.terms)
    return 1 - (len(one.lacking_in(other)) + len(other.lacking_in(one))) / terms if terms else 0.0
