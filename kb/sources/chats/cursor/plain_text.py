"""Reads the older form of transcript, which is plain text under `user:` and `assistant:` lines."""

import io
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from kb.sources.chats.archives import failing_as_unreadable, open_bytes
from kb.sources.chats.conversation import TURN_LETTERS
from kb.sources.chats.values import Json

_SPEAKERS = {"user:": "user", "assistant:": "assistant", "A:": "assistant"}
_SECTION = re.compile(r"\[(Thinking|Tool call|Tool result)\] ?")
_ARGUMENT = re.compile(r"^ {1,4}(\w+)[:=] ?", re.MULTILINE)
# Attached files come before what was typed, so a prompt needs room for more than a turn.
_SECTION_LETTERS = 50 * TURN_LETTERS


def messages_in(path: Path | str) -> Iterator[Json]:
    """In the shape that the newer transcripts have."""
    for kind, text in _sections(path):
        name, _, body = text.partition("\n")
        if kind in ("user", "assistant") and text.strip():
            yield {"role": kind, "content": text}
        elif kind == "Tool call":
            pieces = _ARGUMENT.split(body)
            arguments = dict(zip(pieces[1::2], map(str.strip, pieces[2::2]), strict=True)) or body
            yield {"role": "tool", "content": [{"type": "tool_use", "id": name, "name": name, "input": arguments}]}
        elif kind == "Tool result":
            result = {"type": "tool_result", "id": name, "name": name, "content": textwrap.dedent(body)}
            yield {"role": "tool", "content": [result]}


def _sections(path: Path | str) -> Iterator[tuple[str, str]]:
    kind, held, in_query = "", io.StringIO(), False
    starts_line = True
    for line in _lines(path):
        opened, rest = _opening(line, kind) if starts_line and not in_query else ("", line)
        if opened:
            yield kind, held.getvalue()
            kind, held = opened, io.StringIO()
        if held.tell() < _SECTION_LETTERS:
            held.write(rest)
        if kind == "user":
            in_query = (in_query or line.startswith("<user_query>")) and "</user_query>" not in line
        starts_line = line.endswith("\n")
    yield kind, held.getvalue()


def _lines(path: Path | str) -> Iterator[str]:
    """A long one comes in pieces."""
    with (
        failing_as_unreadable(path),
        io.TextIOWrapper(open_bytes(path), encoding="utf-8-sig", errors="replace") as file,  # type: ignore[type-var]
    ):
        while line := file.readline(TURN_LETTERS):
            yield line


def _opening(line: str, kind: str) -> tuple[str, str]:
    """The kind of section that the line opens, if any, and what of the line belongs to the section."""
    if speaker := _SPEAKERS.get(line.rstrip()):
        return speaker, ""
    if kind != "user" and (section := _SECTION.match(line)):
        return section[1], line[section.end() :]
    # The body of a bracketed section is indented.
    return "assistant" if kind not in ("", "user", "assistant") and not line[0].isspace() else "", line
