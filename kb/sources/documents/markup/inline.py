"""Renders a block's inline Markdown as plain text, or as Markdown that is safe to show outside its document."""

import re
from collections.abc import Iterator
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

# No field needs more of one block than this.
MAX_CHARACTERS = 2000

_PARSER = MarkdownIt("commonmark").enable("strikethrough")
_MARKUP = re.compile(r"[*_`\[<&\\~]")
_NOISE = re.compile(r"\[\^[\w-]{1,30}\]|\[![A-Z]{3,9}\]|\{#[\w-]{1,80}\}")
# Markdown would read `__init__` as bold. The first group passes over code and addresses.
_DUNDER = re.compile(r"(`+[^`]*`+|\]\([^\s()]*|://\S*)|(?<![\w\\])__[a-z][a-z_]{0,40}__(?!\w)")
_LINE_BREAK = re.compile(r"<br\s*/?>", re.I)
_ELEMENT = re.compile(
    r"<(?:!|/?(?:a|b|i|u|p|s|em|br|hr|ul|ol|li|img|div|del|ins|sub|sup|kbd|var|code|span|font|mark|small|strong"
    r"|abbr|strike|center|details|summary|table|t[rdh]|h\d|script|style|iframe)\b)",
    re.I,
)
LINK = re.compile(
    r"\[((?:[^\[\]]|\[[^\[\]]{0,80}\]){0,300})\]\(<?((?:[^\s()<>]|\([^\s()]{0,80}\)){0,400})>?[^()]{0,200}\)"
)


def plain(text: str) -> str:
    return _render(text[:MAX_CHARACTERS], keep_markup=False)


def portable(text: str) -> str:
    """One line of Markdown with no images, HTML, struck-out words or relative links."""
    return _render(text[:MAX_CHARACTERS], keep_markup=True)


def unlinked(text: str) -> str:
    return LINK.sub(r"\1", portable(text))


def lines(text: str) -> list[str]:
    return [line.strip() for line in _LINE_BREAK.sub("\n", text[:MAX_CHARACTERS]).split("\n") if line.strip()]


@lru_cache(maxsize=512)
def _render(text: str, keep_markup: bool) -> str:
    text = _DUNDER.sub(lambda match: match[1] or f"`{match[0]}`", _NOISE.sub("", text))
    if _MARKUP.search(text):
        text = "".join(_pieces(_PARSER.parseInline(text)[0].children or [], keep_markup))
    return re.sub(r" (?=[.,](?: |$))", "", " ".join(text.split()))


def _pieces(tokens: list[Token], keep_markup: bool) -> Iterator[str]:
    struck = 0
    address = ""
    for token in tokens:
        if token.type in ("s_open", "s_close"):
            struck += token.nesting
        elif struck:
            continue
        elif token.type in ("softbreak", "hardbreak") or (
            token.type == "html_inline" and _LINE_BREAK.match(token.content)
        ):
            yield " "
        elif token.type == "text" or (token.type == "html_inline" and not _ELEMENT.match(token.content)):
            # What only looks like a tag, as in List<T>, is text.
            yield re.sub(r"<(?=[A-Za-z/!])", r"\\<", token.content) if keep_markup else token.content
        elif token.type == "code_inline":
            padding = " " if "`" in token.content else ""
            yield f"{token.markup}{padding}{token.content}{padding}{token.markup}" if keep_markup else token.content
        elif not keep_markup:
            continue
        elif token.type == "link_open":
            href = str(token.attrs["href"])
            address = href if href.startswith(("https://", "http://")) and token.markup != "autolink" else ""
            yield "[" if address else ""
        elif token.type == "link_close":
            yield f"]({address})" if address else ""
        elif token.type.startswith(("strong", "em")):
            yield token.markup.replace("_", "*")
