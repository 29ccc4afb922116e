"""Tells which of a file's comments speak of some of its lines."""

from collections.abc import Sequence

from kb.query.governance.citations import Citation
from kb.query.governance.comments import comments_in
from kb.sources.code.grammars import language_of


def bearing_on(lines: range, citations: Sequence[Citation], path: str, text: str) -> list[Citation]:
    """Nearest first. A comment in or just above a class or a function is about that, and any other about the file."""
    extents = _extents(path, text) if citations else []

    def bears(citation: Citation) -> bool:
        owner = min((extent for extent in extents if citation.line in extent), key=len, default=None)
        return owner is None or (owner.start < lines.stop and lines.start < owner.stop)

    def distance(citation: Citation) -> tuple[bool, int]:
        return citation.line >= lines.stop, abs(lines.start - citation.line)

    return sorted(filter(bears, citations), key=distance)


def _extents(path: str, text: str) -> list[range]:
    """Of each symbol, with the comments and annotations that lead up to it."""
    if not language_of(path):
        return []
    from kb.sources.code.extraction import outline_of

    rows = [row.strip() for row in text.split("\n")]
    leading = {number for number, row in enumerate(rows, 1) if row.startswith(("@", "[", "#["))}
    for comment in comments_in(path, text):
        own_rows = comment.text.strip().split("\n")
        if rows[comment.line - 1].startswith(own_rows[0].strip()):
            leading.update(range(comment.line, comment.line + len(own_rows)))
    extents = []
    for symbol in outline_of(path, text.encode()).symbols:
        first = symbol.line
        while first - 1 in leading:
            first -= 1
        extents.append(range(first, symbol.end_line + 1))
    return extents
