"""The manual's pages, as a Markdown parser sees them."""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

from tests.generated import ROOT

PAGES = [
    path.relative_to(ROOT).as_posix()
    for path in (ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md")))
]
_PARSER = MarkdownIt("commonmark").enable("table")
_NOT_RUN = "<!-- not run:"


@dataclass
class Example:
    """An `sh` block."""

    lines: list[str]
    # The starts of the lines that the comment above the block excuses.
    not_run: list[str]
    # The `text` block directly below it.
    shown: str


def read(page):
    return (ROOT / page).read_text("utf-8")


def examples(page):
    tokens = _PARSER.parse(read(page))
    return [
        Example(
            lines=[line for line in token.content.splitlines() if line.strip() and not line.startswith("#")],
            not_run=re.findall(r"`(.+?)`", before.content) if before.content.startswith(_NOT_RUN) else [],
            shown=after.content if after and after.info == "text" else "",
        )
        for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False)
        if token.info == "sh"
    ]


def languages_of_blocks(page):
    return {token.info for token in _PARSER.parse(read(page)) if token.type == "fence"}


def inline_code(page):
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def links(page):
    return [target for token in _inline(page) if (target := token.attrs.get("href") or token.attrs.get("src"))]


def anchors(page):
    """As GitHub makes them from headings."""
    tokens = _PARSER.parse(read(page))
    headings = (tokens[place + 1] for place, token in enumerate(tokens) if token.type == "heading_open")
    titles = ("".join(part.content for part in heading.children) for heading in headings)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def _inline(page):
    return [child for token in _PARSER.parse(read(page)) for child in token.children or ()]
