"""What `kb chats show --artifacts` prints: the paths, commands, errors and the like that were said, and their code."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import click

from kb.base.repository import Repository
from kb.base.text import clipped
from kb.cli import output
from kb.cli.output import styled
from kb.query.resolver import Link, Resolver
from kb.sources.chats.conversation import ACTS, Turn
from kb.sources.chats.syntax import Kind, artifacts_in

_LETTERS_SHOWN = 100


class Mentioned(NamedTuple):
    turn: str
    kind: Kind
    text: str
    code: list[Link]


def mentioned_in(turns: Iterable[Turn], repository: Repository | None, *, every_role: bool) -> Iterator[Mentioned]:
    resolver = Resolver(repository) if repository else None
    for turn in (one for one in turns if every_role or one.role in (*ACTS, "assistant")):
        for one in artifacts_in("\n\n".join(filter(None, [turn.call, turn.text]))):
            yield Mentioned(turn.key, one.kind, one.text, resolver.resolve([one]) if resolver else [])


def as_json(one: Mentioned) -> dict[str, object]:
    return one._asdict() | {"code": [{"path": link.path, "name": link.symbol} for link in one.code]}


def print_mentioned(mentioned: list[Mentioned]) -> None:
    for one in mentioned:
        code = "".join(f"  → {':'.join(filter(None, link))}" for link in one.code)
        text = clipped(" ".join(one.text.split()), _LETTERS_SHOWN)
        click.echo(f"{styled(one.turn, dim=True)}  {one.kind:<7}  {styled(text)}{styled(code, fg='green')}")
    if not mentioned:
        output.note("No path, symbol, code, command, error, URL or ticket is mentioned.")
