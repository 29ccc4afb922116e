"""Keeps kb's lines up to date in a Markdown file that a person also writes in.

Each of kb's lines ends in a comment with its key and a hash of its text, and one more comment lists the keys that were
ever written. So the file alone tells which lines a person edited or deleted.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from itertools import pairwise

from kb.records.ids import origin_digest

_MARKED = re.compile(r"^(?P<text>.*?)(?<!\s)\s*+<!-- kb (?P<key>[0-9a-f]{8}) (?P<hash>[0-9a-f]{6}) -->(?P<after>.*)")
_WRITTEN = re.compile(r"\s*<!-- kb has written:(?P<keys>[0-9a-f ]*)-->\s*")
_GONE = "gone"

# Each with its key, if it is one of kb's.
Lines = list[tuple[str | None, str]]


def key_for(*names: object) -> str:
    return origin_digest(repr(names), 8)


def merged(text: str, wanted: Mapping[str, str], stays: Callable[[str, str], bool]) -> str:
    """`wanted` has each line by key, in order. An unedited line that it lacks is removed, unless it `stays`."""
    written = {key for found in map(_WRITTEN.fullmatch, text.split("\n")) if found for key in found["keys"].split()}
    lines: Lines = []
    for line in (line for line in text.split("\n") if not _WRITTEN.fullmatch(line)):
        if not (found := _MARKED.fullmatch(line)):
            lines.append((None, line))
            continue
        written.add(key := found["key"])
        if found["after"].strip() or _hash(found["text"]) != found["hash"]:
            lines.append((key, line))
        elif key in wanted:
            lines.append((key, line if wanted[key] == found["text"] else _marked(key, wanted[key])))
        elif stays(key, found["text"]):
            lines.append((key, line))
        else:
            written.remove(key)
            lines.append((_GONE, ""))
    lines = _closed_up(lines)
    _insert_new(lines, wanted, written)
    body = "\n".join(line for _, line in lines).strip("\n")
    return f"{body}\n\n<!-- kb has written: {' '.join(sorted(written | wanted.keys()))} -->\n"


def without_marks(text: str) -> str:
    lines = (line for line in text.split("\n") if not _WRITTEN.fullmatch(line))
    return "\n".join(_MARKED.sub(r"\g<text>\g<after>", line) for line in lines).strip("\n")


def _closed_up(lines: Lines) -> Lines:
    """Where a line went from between two blank ones, one of them goes too."""
    kept: Lines = []
    for (previous, _), (key, line) in pairwise([(None, ""), *lines]):
        if key != _GONE and not (previous == _GONE and not line and kept and not kept[-1][1]):
            kept.append((key, line))
    return kept


def _insert_new(lines: Lines, wanted: Mapping[str, str], written: set[str]) -> None:
    """Each goes after the one before it. A heading or a paragraph also goes after a person's text there."""
    while lines and not lines[-1][1].strip():
        lines.pop()
    position = len(lines)
    for key, text in wanted.items():
        if key in written:
            position = next((at + 1 for at, (other, _) in enumerate(lines) if other == key), position)
            continue
        is_item = text.startswith("- ")
        while not is_item and (gap := _text_before_next_heading(lines, position)):
            position += gap
        is_apart = position and lines[position - 1][1].strip() and not (is_item and lines[position - 1][1][:2] == "- ")
        if is_apart:
            is_before_a_list = [line[:2] for _, line in lines[position : position + 2]] == ["", "- "]
            # An item joins such a list, whose blank line then serves it.
            if not (is_item and is_before_a_list):
                lines.insert(position, (None, ""))
            position += 1
        lines.insert(position, (key, _marked(key, text)))
        position += 1


def _text_before_next_heading(lines: Lines, position: int) -> int:
    for distance, (_, line) in enumerate(lines[position:], 1):
        if line.strip():
            return 0 if line.startswith("#") else distance
    return 0


def _marked(key: str, text: str) -> str:
    return f"{text} <!-- kb {key} {_hash(text)} -->"


def _hash(text: str) -> str:
    return origin_digest(unicodedata.normalize("NFC", text.strip()))
