"""Writes prose as Markdown in which the text can start no markup of its own."""

import re
from collections.abc import Iterable
from textwrap import indent
from urllib.parse import quote

from kb.base.markdown import plain
from kb.remotes.trackers.prose import Block, Run

_MARKS = {"strong": "**", "em": "*", "s": "~~"}


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def _block(block: Block) -> str:
    match block.kind:
        case "heading":
            return f"{'#' * block.level} {_line(block)}"
        case "code":
            fence = _fence(block.text, 3)
            return f"{fence}{block.language}\n{block.text}\n{fence}"
        case "rule":
            return "***"
        case "bullets":
            return "\n".join(_item("- ", item) for item in block.children)
        case "numbers":
            return "\n".join(_item(f"{number}. ", item) for number, item in enumerate(block.children, 1))
        case "quote":
            return indent(to_markdown(block.children), "> ", lambda _: True)
        case "table":
            rows = [[re.sub(r"\\?\|", r"\\|", _line(cell)) for cell in row.children] for row in block.children]
            return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])
    return _line(block)


def _item(marker: str, item: Block) -> str:
    return marker + indent(to_markdown(item.children), " " * len(marker)).lstrip(" ")


def _line(block: Block) -> str:
    return "".join(map(_run, block.runs)).strip()


def _run(run: Run) -> str:
    core = " ".join(run.text.split())
    if not core:
        return " "
    if run.marks == ("code",):
        fence, padding = _fence(core, 1), " " * ("`" in core)
        text = f"{fence}{padding}{core}{padding}{fence}"
    else:
        # Before a link, an exclamation mark would make it an image.
        text = re.sub(r"!$", r"\\!", plain(core))
        for mark in run.marks:
            text = f"{_MARKS[mark]}{text}{_MARKS[mark]}"
    if run.url:
        text = f"[{text}]({quote(run.url, safe=':/?#@&=+%,;!$*')})"
    return f"{' ' * run.text[0].isspace()}{text}{' ' * run.text[-1].isspace()}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
