"""Markdown as a tree that `kb.markdown` builds elements from, so that stored text never meets an HTML parser."""

import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kb.base.bullets import without_bullets
from kb.base.text import clipped

# Text, or [tag, attributes, *children].
Tree = str | list[Any]
# Gives the site's own address for a relative link, if it has one.
Resolver = Callable[[str], str | None]

_OPENING = 200
_MARKUP = re.compile(r"[*_`\[<\\&]")
_SAFE_LINK = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")


def render(text: str, title: str, resolve: Resolver) -> list[Tree]:
    """A first heading that repeats the title is left out."""
    tokens = _PARSER.parse(text)
    if tokens and tokens[0].type == "heading_open" and tokens[1].content == title:
        tokens = tokens[3:]
    return _trees(tokens, resolve)


def is_safe_link(address: str) -> bool:
    return bool(_SAFE_LINK.match(address))


def _trees(tokens: list[Token], resolve: Resolver) -> list[Tree]:
    open_elements: list[list[Any]] = [[]]
    for token in tokens:
        if token.hidden:
            continue
        if token.nesting == 1:
            open_elements[-1].append(element := _opened(token, resolve))
            open_elements.append(element)
        elif token.nesting == -1:
            open_elements.pop()
        else:
            open_elements[-1] += _leaves(token, resolve)
    return open_elements[0]


def _opened(token: Token, resolve: Resolver) -> list[Any]:
    if token.tag == "a":
        address = str(token.attrs["href"])
        href = address if is_safe_link(address) else resolve(address)
        return ["a", {"href": href}] if href else ["span", {}]
    if token.tag == "ol":
        return ["ol", {"start": token.attrs.get("start")}]
    # The page's own title is its only h1.
    return ["h2" if token.tag == "h1" else token.tag, {}]


def _leaves(token: Token, resolve: Resolver) -> list[Tree]:
    match token.type:
        case "inline":
            return _trees(token.children or [], resolve)
        case "code_inline":
            return [["code", {}, token.content]]
        case "fence" | "code_block":
            block = ["pre", {"tabindex": 0}, ["code", {}, token.content]]
            if token.info.strip() == "mermaid":
                return [["details", {}, ["summary", {}, "A diagram, as Mermaid source"], block]]
            return [block]
        case "softbreak":
            return ["\n"]
        case "hardbreak" | "hr":
            return [[token.tag, {}]]
    return [token.content] if token.content else []


def plain_opening(text: str, title: str) -> str:
    """The first paragraph without its markup or a sentence that repeats the title, cut to what a list has room for."""
    paragraphs = (part for part in text.split("\n\n") if part.strip() and not part.lstrip().startswith(("#", "```")))
    opening = without_bullets(next(paragraphs, "")[: _OPENING * 4].lstrip("> \n"))
    if _MARKUP.search(opening):
        tokens = _PARSER.parseInline(opening)[0].children or []
        opening = "".join(" " if token.type.endswith("break") else token.content for token in tokens)
    opening = " ".join(opening.split())
    opening = "" if opening in (title, f"{title}.") else opening.removeprefix(f"{title}. ")
    return clipped(opening, _OPENING)
