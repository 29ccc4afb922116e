"""What one file is for, by its opening comment, its path, its imports and what it defines."""

import re
from collections.abc import Iterator

from kb.base.privacy import Redactor
from kb.base.text import clipped, decode_text
from kb.records.file_note import FileNote
from kb.sources import stack
from kb.sources.code.extraction import outline_of
from kb.sources.code.symbol import Symbol
from kb.sources.names import words
from kb.sources.ownership import is_test, says_it_is_generated

SUMMARY_LETTERS = 160

_OPENING = re.compile(
    r"""\s*(?:r?\"\"\"(.*?)\"\"\"|r?'''(.*?)'''|/\*(.*?)\*/|((?:[ \t]*(?://|\#(?=[ #\n]))[^\n]*\n)+)"""
    r"""|\#![^\n]*|<\?php|["']use \w+["'];?)""",
    re.DOTALL,
)
_BOILERPLATE = re.compile(
    r"(?i)copyright|licen[cs]e|spdx|\(c\)|all rights|coding[:=]|eslint|pylint|noqa|ruff:|mypy:|type: ignore|@ts-"
    r"|go:build|\+build|frozen_string|<reference|@flow|@type|todo|prettier|author"
)
_LAYER_WORDS = {
    "interface": "ui component view page screen widget template cli command",
    "api": "api route router controller handler endpoint resolver rpc grpc server middleware",
    "data": "db database repository dao model entity migration schema storage store persistence",
    "configuration": "config configuration setting env",
    "tooling": "script tool benchmark ci deploy hack example",
}
_LAYER_OF_WORD = {word: layer for layer, listed in _LAYER_WORDS.items() for word in listed.split()}
_LAYER_OF_AREA = {"Web front ends": "interface", "Command-line tools": "interface", "Data storage": "data"}
_LAYER_OF_AREA |= {"Web APIs": "api"}
_NAMED = 4


def note_on(path: str, data: bytes) -> FileNote:
    """Raises `Unreadable`."""
    text = decode_text(data)
    language = [stack.slug(name)] if (name := stack.language_named(path)) else []
    if says_it_is_generated(data):
        return FileNote("Generated code.", "tooling", [*language, "generated"], "comment")
    outline = outline_of(path, text.encode())
    modules = {reference.name for reference in outline.references if reference.kind == "import"}
    used = sorted({named for module in modules for named in _shown_by(module)})
    outer = [symbol for symbol in outline.symbols if "." not in symbol.name] or outline.symbols
    stem = "".join(words(path.rpartition("/")[2].partition(".")[0]))
    namesakes = (one.docstring for one in outer if len(outer) == 1 or "".join(words(one.name)) == stem)
    said = next(filter(None, map(_first_sentence, [*_opening_comments(text), *namesakes])), "")
    layer = _layer(path, [named.area for named in used])
    tags = [*language, *(stack.slug(named.name) for named in used)]
    return FileNote(
        said or _defines(outer, outline.symbols), layer, tags, "comment" if said else "symbols", len(outline.symbols)
    )


def _shown_by(module: str) -> tuple[stack.Named, ...]:
    if module.startswith((".", "@/", "~")):
        return ()
    parts = re.split(r"(?=[./:])", module)
    return next(filter(None, (stack.shown_by_package("".join(parts[:count])) for count in range(1, 6))), ())


def _opening_comments(text: str) -> Iterator[str]:
    place = 0
    while found := _OPENING.match(text, place, 8000):
        place = found.end()
        yield re.sub(r"(?m)^[ \t]*(?://[/!]?|#+|\*+|!)", "", next(filter(None, found.groups()), ""))


def _first_sentence(comment: str) -> str:
    paragraph = " ".join(re.split(r"\n\s*\n", comment.strip())[0].split())
    sentence = re.split(r"(?<=[a-z)`]{2}[.!?]) (?=[A-Z`@])", re.sub(r"</?summary>|@file\w*", "", paragraph))[0]
    is_prose = len(re.findall(r"[^\W\d_]{2,}", sentence)) >= 2 and not _BOILERPLATE.search(paragraph)
    return clipped(Redactor().redact(sentence), SUMMARY_LETTERS) if is_prose else ""


def _defines(outer: list[Symbol], symbols: list[Symbol]) -> str:
    if len(outer) == 1 and len(symbols) > 1:
        members = [one for one in symbols if one.name.rpartition(".")[2] != outer[0].name]
        return clipped(f"Defines {outer[0].name}{', with ' * bool(members)}{_largest(members)}.", SUMMARY_LETTERS)
    return clipped(f"Defines {_largest(outer)}.", SUMMARY_LETTERS) if outer else ""


def _largest(symbols: list[Symbol]) -> str:
    ranked = sorted(symbols, key=lambda one: one.line - one.end_line)
    names = sorted(dict.fromkeys(one.name.rpartition(".")[2] for one in ranked), key=lambda name: name.startswith("_"))
    return ", ".join(names[:_NAMED]) + " and more" * (len(names) > _NAMED)


def _layer(path: str, areas: list[str]) -> str:
    """The file's name says more than its folder, and that more than its imports."""
    if is_test(path):
        return "test"
    near = words(" ".join(path.rpartition(".")[0].split("/")[-3:]))
    forms = (form for word in reversed(near) for form in (word, word.removesuffix("s"), f"{word[:-3]}y"))
    by_imports = (layer for area, layer in _LAYER_OF_AREA.items() if area in areas)
    return next(filter(None, map(_LAYER_OF_WORD.get, forms)), None) or next(by_imports, "logic")
