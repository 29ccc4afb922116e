import json
import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

import click
import msgspec

from kb.base.errors import KbError
from kb.base.text import counted
from kb.cli import completing, options, output
from kb.cli.output import styled
from kb.query.chats import chat_named, chats_for
from kb.records.types import Problem
from kb.sources.chats.conversation import ACTS, Chat, Turn
from kb.sources.chats.reading import open_chats, read_turns

_HEADINGS = {
    "human": "Person",
    "answer": "Person answers",
    "plan": "Person approves a plan",
    "assistant": "Assistant",
    "tool": "Tool",
    "injected": "Injected",
    "agent": "Agent",
}
_FOLDED = {"tool": "tool call", "injected": "injected text", "agent": "sub-agent message"}


@click.command("show")
@click.argument("name", metavar="FILE|ID", shell_complete=completing.files)
@click.option("--id", "chat_id", metavar="ID", help="Only this one of the conversations in FILE.")
@click.option("--turn", "turn_key", metavar="KEY", help="Only this turn, as `kb chats search` names it.")
@click.option("--artifacts", is_flag=True, help="List the paths, commands, errors, URLs and tickets in it instead.")
@click.option("--all", "unfolded", is_flag=True, help="Print tool calls and injected text too.")
@options.json_option
@click.pass_obj
def command(
    folder: Path, name: str, chat_id: str | None, turn_key: str | None, artifacts: bool, unfolded: bool, as_json: bool
) -> None:
    """Print a conversation, without what was rewound or undone."""
    problems: list[Problem] = []
    chats = _chats_named(folder, name, problems)
    chats = [chat_named(chats, chat_id)] if chat_id else chats
    readings = _readings(chats, problems)
    if turn_key is not None:
        chat, turn = _turn_named(readings, turn_key)
        chats, readings, unfolded = [chat], iter([(chat, iter([turn]))]), True
    if artifacts:
        _print_artifacts(chain.from_iterable(turns for _, turns in readings), problems, unfolded, as_json)
    elif as_json:
        _print_json(chats, chain.from_iterable(turns for _, turns in readings), problems)
    else:
        for chat, turns in readings:
            _print_chat(chat, turns, unfolded)
    output.warn_briefly(problems, "--json has them all.")


def _chats_named(folder: Path, name: str, problems: list[Problem]) -> list[Chat]:
    if os.path.lexists(folder / name) or Path(name).name != name or Path(name).suffix:
        if chats := open_chats(folder / name):
            return chats
        raise KbError(f"{name} holds no conversation.")
    found = chats_for(options.repository())
    problems += found.problems
    return [chat_named(found.chats, name)]


def _readings(chats: list[Chat], problems: list[Problem]) -> Iterator[tuple[Chat, Iterator[Turn]]]:
    """One that cannot be read is a warning among many, and an error where none can."""
    failures = []
    for chat in chats:
        turns = read_turns(chat, problems)
        try:
            first = next(turns)
        except KbError as error:
            failures.append(error)
            problems.append(Problem(chat.path, None, f"{chat.id}: {error.message}"))
        else:
            yield chat, chain([first], turns)
    if len(failures) == len(chats):
        raise failures[0]


def _turn_named(readings: Iterable[tuple[Chat, Iterator[Turn]]], key: str) -> tuple[Chat, Turn]:
    """A fork has copies of its parent's turns, and any of them will do."""
    for chat, turns in readings:
        if turn := next((turn for turn in turns if turn.key == key), None):
            return chat, turn
    raise KbError(f"The conversation has no turn {key!r}. It may have been rewound.", "`--json` gives each turn's key.")


def _print_artifacts(turns: Iterable[Turn], problems: list[Problem], unfolded: bool, as_json: bool) -> None:
    from kb.cli.chats import artifacts

    mentioned = list(artifacts.mentioned_in(turns, options.repository_if_any(), every_role=unfolded))
    if as_json:
        output.print_json({"results": list(map(artifacts.as_json, mentioned)), "problems": problems})
    else:
        artifacts.print_mentioned(mentioned)


def _print_json(chats: list[Chat], turns: Iterator[Turn], problems: list[Problem]) -> None:
    """Turn by turn, since a conversation may not fit in memory."""
    first = _as_json(next(turns))
    click.echo(f'{{\n  "chats": {_as_json(chats)},\n  "turns": [\n    {first}', nl=False)
    for turn in turns:
        click.echo(f",\n    {_as_json(turn)}", nl=False)
    click.echo(f'\n  ],\n  "problems": {_as_json(problems)}\n}}')


def _as_json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value))


def _print_chat(chat: Chat, turns: Iterable[Turn], unfolded: bool) -> None:
    click.echo(styled(chat.title or chat.id, bold=True))
    facts = (chat.tool, chat.id, chat.started and f"{chat.started:%Y-%m-%d %H:%M} UTC", *chat.folders[:1])
    click.echo(styled("  ".join(str(fact) for fact in facts if fact), dim=True))
    folded = set() if unfolded else set(_FOLDED) - ({"agent"} if chat.is_subagent else set())
    for is_folded, run in groupby(turns, lambda turn: turn.role in folded):
        if is_folded:
            counts = Counter(turn.role for turn in run)
            summary = ", ".join(counted(count, _FOLDED[role]) for role, count in counts.items())
            click.echo(f"\n{styled(f'  … {summary}', dim=True)}")
        else:
            for turn in run:
                _print_turn(turn)
    click.echo()


def _print_turn(turn: Turn) -> None:
    acts = turn.role in ACTS
    words = "Person refuses" if turn.role == "answer" and turn.tool else _HEADINGS[turn.role]
    heading = styled(f"{words} {turn.tool}".strip(), bold=True, fg="green" if acts else "blue")
    click.echo(f"\n{heading}{styled(f'  {turn.time:%Y-%m-%d %H:%M}', dim=True) if acts and turn.time else ''}")
    lines = [f"> {turn.call}"] if turn.call else []
    if question := turn.question:
        lines.append(question.text)
        lines += (f"[{'x' if one.label in question.chosen else ' '}] {one.label}" for one in question.options)
    if turn.text and not (question and turn.text == ", ".join(question.chosen)):
        lines.append(turn.text)
    output.say(textwrap.indent("\n".join(lines), "  "))
