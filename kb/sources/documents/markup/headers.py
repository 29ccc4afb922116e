"""Metadata outside the markup: front matter, a mail-style header, or a YAML sidecar."""

import re

import yaml

from kb.base.errors import Unreadable
from kb.sources.documents.markup.blocks import Block, check_nesting

MAX_HEADER_CHARACTERS = 64 * 1024

# A licence comment may come before the header.
_OPENING = re.compile(r"(?:\s*+(?:<!--.*?-->|////\n.*?\n////|//[^\n]*))*+\s*+", re.S)
_FENCED = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_MAIL_STYLE = re.compile(r"(?:[A-Za-z][\w-]{0,30}:(?:[ \t].*)?\n(?:[ \t]+\S.*\n)*+){3,}+(?:---+\n|(?=\s*\n))")
_PAIR = re.compile(r"\s{0,4}([^\W\d][\w -]{0,40}?)\s?[:=](?!//)(.*)")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def split_header(text: str) -> tuple[list[Block], str]:
    """The header's fields, and the text with the header blanked so that lines keep their numbers."""
    start = _header_start(text)
    line = text.count("\n", 0, start) + 1
    if match := _FENCED.match(text, start, start + MAX_HEADER_CHARACTERS):
        fields = _fenced_fields(match[2] or "", line + 1)
        if not fields and re.search(r"^#{1,2} .*\n\n\w", match[0], re.M):
            return [], text  # Two horizontal rules, with the document between them.
    elif match := _MAIL_STYLE.match(text, start, start + MAX_HEADER_CHARACTERS):
        fields = line_fields(match[0], line)
    else:
        return [], text
    return fields, "\n" * text.count("\n", 0, match.end()) + text[match.end() :]


def front_matter(text: str) -> tuple[str, int]:
    """The text between the fences, if there are any, and its first line."""
    start = _header_start(text)
    match = _FENCED.match(text, start, start + MAX_HEADER_CHARACTERS)
    inside = match[2] if match else None
    return inside or "", text.count("\n", 0, start) + 2


def sidecar_fields(name: str, text: str) -> list[Block]:
    if len(text) > MAX_HEADER_CHARACTERS:
        raise Unreadable(f"{name} is longer than {MAX_HEADER_CHARACTERS:,} characters")
    try:
        fields = _yaml_fields(text, 1)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Unreadable(f"{name} is not valid YAML" + (f" at its line {mark.line + 1}" if mark else "")) from error
    if not fields:
        raise Unreadable(f"{name} holds no keys and values")
    return [Block("field", 1, field.text, label=field.label) for field in fields]


def line_fields(text: str, first_line: int) -> list[Block]:
    """One field for each `key: value` or `key = value` line, with the indented lines under it."""
    found: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(text.split("\n"), first_line):
        if pair := _PAIR.fullmatch(line):
            found.append((number, pair[1], [pair[2]]))
        elif found and line.startswith((" ", "\t", "- ")):
            found[-1][2].append(line.strip().removeprefix("- "))
    return [_field(number, key, [value.strip().strip("\"'") for value in values]) for number, key, values in found]


def _header_start(text: str) -> int:
    opening = _OPENING.match(text)
    return opening.end() if opening else 0


def _fenced_fields(text: str, first_line: int) -> list[Block]:
    # Site generators forgive front matter that YAML does not, such as `deciders: @someone`.
    try:
        return _yaml_fields(text, first_line) or line_fields(text, first_line)
    except yaml.YAMLError:
        return line_fields(text, first_line)


def _yaml_fields(text: str, first_line: int) -> list[Block]:
    """Each top-level key with all the scalars under it. Reading events keeps `no` a word and expands no alias."""
    found: list[tuple[int, str, list[str]]] = []
    depth, expects_key = 0, True
    for event in yaml.parse(text, _LOADER):
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if isinstance(event, yaml.CollectionStartEvent):
            if depth == 0 and isinstance(event, yaml.SequenceStartEvent):
                return []
            depth += 1
            check_nesting(depth, line)
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
            expects_key = depth == 1
        elif isinstance(event, yaml.AliasEvent):
            expects_key = depth == 1
        elif isinstance(event, yaml.ScalarEvent) and depth:
            if expects_key and depth == 1:
                found.append((line, event.value, []))
            elif found:
                found[-1][2].append(event.value)
            expects_key = depth == 1 and not expects_key
    return [_field(*each) for each in found]


def _field(line: int, key: str, values: list[str]) -> Block:
    return Block("field", line, "\n".join(filter(None, values)), label=key)
