"""Finds decisions in a repository's documents. Everything here is pure: bytes and paths in, facts out.

`read_document` learns what one file says on its own, and its result can be cached. `settle` then weighs the
readings together. Parsers load on first use, because a cached rescan parses nothing.
"""

from collections.abc import Mapping

from kb.sources.documents.found import Excerpt, Findings, FoundDecision, Place, Remark
from kb.sources.documents.paths import is_document, shelf, sidecars
from kb.sources.documents.reading import Reading
from kb.sources.documents.settling import settle, stated_alone

__all__ = [
    "EXTRACTOR_VERSION",
    "Excerpt",
    "Findings",
    "FoundDecision",
    "Place",
    "Reading",
    "Remark",
    "excerpts",
    "is_document",
    "read_document",
    "settle",
    "shelf",
    "sidecars",
    "stated_alone",
]

EXTRACTOR_VERSION: int = 2


def read_document(path: str, data: bytes, sidecar_data: Mapping[str, bytes], *, included: bool = False) -> Reading:
    """All that one file says on its own. `included` takes it whatever it looks like. Raises `Unreadable`."""
    from kb.sources.documents import reader

    return reader.read(path, data, sidecar_data, included)


def excerpts(path: str, data: bytes) -> dict[str, Excerpt]:
    """The text to search, by anchor: the whole file under "", and each entry of a log. Raises `Unreadable`."""
    from kb.sources.documents import reader

    return reader.excerpts(path, data)
