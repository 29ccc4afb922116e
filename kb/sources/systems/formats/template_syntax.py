"""Parses Go templates, as Helm charts use them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kb.base.errors import Unreadable
from kb.base.limits import MAX_NESTING

_STRING = r'"(?:[^"\\\n]|\\.)*"|`[^`]*`'
_ACTION = re.compile(rf"(-\s)?\s*+(/\*.*?\*/|(?:{_STRING}|[^\"`])*?)(\s-)?\}}\}}", re.DOTALL)
_TOKEN = re.compile(rf'{_STRING}|:=|[(|,=]|\)[\w.]*|[^\s()|,"`=:]+')
_BLOCKS = ("if", "with", "range", "define", "block")


@dataclass
class Action:
    tokens: list[str]
    body: list["Action | str"] = field(default_factory=list)
    otherwise: list["Action | str"] = field(default_factory=list)


Template = list[Action | str]


def parse_template(text: str) -> Template:
    template, ending = _until_end(_pieces(text), 0)
    if ending:
        raise Unreadable(f"the template has an `{ending[0]}` that closes nothing")
    return template


def _pieces(text: str) -> Iterator[str | list[str]]:
    """Plain text, and the tokens of each action."""
    position, trim = 0, False
    while True:
        start = text.find("{{", position)
        plain = text[position : start if start >= 0 else None]
        plain = plain.lstrip() if trim else plain
        if start < 0:
            yield plain
            return
        if (action := _ACTION.match(text, start + 2, start + 5000)) is None:
            raise Unreadable("a `{{` in the template is never closed", text.count("\n", 0, start) + 1)
        yield plain.rstrip() if action[1] else plain
        if not action[2].startswith("/*") and (tokens := _TOKEN.findall(action[2])):
            yield tokens
        position, trim = action.end(), bool(action[3])


def _until_end(pieces: Iterator[str | list[str]], depth: int) -> tuple[Template, list[str]]:
    template: Template = []
    for piece in pieces:
        if isinstance(piece, str):
            template.append(piece)
        elif piece[0] in ("end", "else"):
            return template, piece
        else:
            template.append(_block(piece, pieces, depth + 1) if piece[0] in _BLOCKS else Action(piece))
    return template, []


def _block(tokens: list[str], pieces: Iterator[str | list[str]], depth: int) -> Action:
    if depth > MAX_NESTING:
        raise Unreadable(f"the template is nested more than {MAX_NESTING} deep")
    body, ending = _until_end(pieces, depth)
    match ending:
        case []:
            raise Unreadable(f"the template's `{tokens[0]}` has no `end`")
        case ["else"]:
            return Action(tokens, body, _until_end(pieces, depth)[0])
        case ["else", *chained]:
            return Action(tokens, body, [_block(chained, pieces, depth + 1)])
    return Action(tokens, body)
