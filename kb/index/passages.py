"""Cuts a document's text into passages of prose, to embed and to quote."""

import re
from collections.abc import Iterator

PASSAGE_LETTERS = 600
_SHORTEST_PASSAGE = 60

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_FENCE = re.compile(r"\s*(```|~~~)")
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)")
_NOISE = re.compile(r"https?://\S+|</?\w[^<>\n]*>|^[ \t]*+(?:[#=>*|+-]+ |[-=~^*|: ]{3,}$)|[*`|]", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} |={1,6} |.*\n[-=~^]{3,}")
_CONTENTS_LINE = re.compile(r"^[ \t]*(?:[-*]|\d+\.) \[[^\n]*\]\(#[^\n]*$", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?;:。])\s")


def passages(text: str) -> Iterator[str]:
    """Whole sentences, a few at a time. A heading starts a new passage."""
    held = ""
    for block in re.split(r"\n\s*\n", _prose_only(text)):
        if _HEADING.match(block) and len(held) >= PASSAGE_LETTERS // 3:
            yield held
            held = ""
        for sentence in _SENTENCE_END.split(plain(block)):
            if len(held) + len(sentence) > PASSAGE_LETTERS and len(held) >= _SHORTEST_PASSAGE:
                yield held
                held = ""
            held = f"{held} {sentence[: 2 * PASSAGE_LETTERS]}".strip()
    if len(held) >= _SHORTEST_PASSAGE:
        yield held


def plain(text: str) -> str:
    """One line, without most of the markup."""
    return " ".join(_NOISE.sub("", _LINK.sub(r"\1", text)).split())


def _prose_only(text: str) -> str:
    """Code, comments and tables of contents say little to a sentence model, and are often a template's."""
    head, *rest = _FRONT_MATTER.sub("", text).split("<!--")
    uncommented = head + "".join(part.partition("-->")[2] for part in rest)
    lines, in_code = [], False
    for line in _CONTENTS_LINE.sub("", uncommented).split("\n"):
        if _FENCE.match(line):
            in_code = not in_code
        elif not in_code:
            lines.append(line)
    return "\n".join(lines)
