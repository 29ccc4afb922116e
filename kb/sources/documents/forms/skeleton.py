"""A document's lines and headings as they were typed. The parsers drop just that, and take many times longer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.markup.headers import split_header

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_FENCES = {
    "markdown": re.compile(r"\s*(```|~~~)"),
    "asciidoc": re.compile(r"(```|-{4,}$|\.{4,}$|/{4,}$)"),
    "restructuredtext": re.compile(r"(?!)"),
}
_MARKED = {"markdown": re.compile(r"(#{1,6}) +(\S.*)"), "asciidoc": re.compile(r"(={1,6}|#{1,6}) +(\S.*)")}
_RULES = {"markdown": re.compile(r"([=-])\1{2,}"), "restructuredtext": re.compile(r"([=\-~^*#+'\"`])\1{2,}")}


class Typed(NamedTuple):
    """A heading. `mark` is what stands before it, or the character of its rule, twice if there is one above too."""

    text: str
    level: int
    mark: str
    row: int
    # The first row after it.
    end: int


class Skeleton(NamedTuple):
    fields: list[Block]
    # The lines of the front matter or the mail-style header, and then all the lines with those and any code blanked.
    header: list[str]
    lines: list[str]
    headings: list[Typed]


def skeleton_of(text: str, markup: str) -> Skeleton:
    fields, body = split_header(f"{text}\n")
    header_rows = len(body) - len(body.lstrip("\n")) if fields else 0
    header = _without_comments("\n".join(text.split("\n")[:header_rows])).strip().split("\n") if fields else []
    lines = list(_without_code(_without_comments(body).split("\n"), markup))
    return Skeleton(fields, header, lines, list(_headings(lines, markup)))


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def _without_code(lines: list[str], markup: str) -> Iterator[str]:
    fence = ""
    for line in lines:
        if found := _FENCES[markup].match(line):
            fence = "" if found[1] == fence else fence or found[1]
        yield "" if found or fence else line.rstrip()[:2000]


def _headings(lines: list[str], markup: str) -> Iterator[Typed]:
    marked, rule = _MARKED.get(markup), _RULES.get(markup)
    marks: list[str] = []
    for row, (before, line, after) in enumerate(zip(["", *lines], lines, lines[1:], strict=False)):
        if marked and (found := marked.fullmatch(line)):
            yield Typed(found[2].rstrip("# "), len(found[1]), found[1], row, row + 1)
        elif rule and line and rule.fullmatch(after) and before in ("", after) and not rule.fullmatch(line):
            if markup == "markdown":
                level = 1 if after[0] == "=" else 2
                yield Typed(line.strip(), level, "#" * level, row, row + 2)
            else:
                mark = after[0] * (2 if before else 1)
                marks += [] if mark in marks else [mark]
                yield Typed(line.strip(), marks.index(mark) + 1, mark, row - bool(before), row + 2)
