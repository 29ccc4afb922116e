from typing import Any

import click

from kb.base.text import clipped, counted
from kb.cli import options, output
from kb.cli.output import styled
from kb.pipeline.chats.findings import REASONS, Discard, Reading, Verdict
from kb.pipeline.chats.readings import Readings
from kb.query.chats import chat_named

_COLOURS = {"kept": "green", "dropped": "yellow", "unfinished": "red"}
_EXCERPT_LETTERS = 200


@click.command("audit")
@click.argument("name", metavar="[ID]", required=False)
@click.option("--dropped", is_flag=True, help="Only what was left out, with the reason.")
@options.json_option
def command(name: str | None, dropped: bool, as_json: bool) -> None:
    """Show what the last ingest made of each conversation, or of one."""
    readings = Readings(options.repository().cache_dir).all()
    readings.sort(key=lambda reading: f"{reading.chat.started or ''}")
    if name:
        chat = chat_named([reading.chat for reading in readings], name)
        readings = [reading for reading in readings if reading.chat is chat]
    shown = [one for one in map(_dropped_from, readings) if one.verdicts or one.discards] if dropped else readings
    if as_json:
        output.print_json({"results": list(map(_as_json, shown))})
        return
    for reading in shown:
        _print(reading)
    if not shown:
        output.say("Nothing was left out." if readings else "No conversation has been read here. Run `kb ingest`.")


def _dropped_from(reading: Reading) -> Reading:
    verdicts = [verdict for verdict in reading.verdicts if verdict.outcome != "kept" or verdict.discards]
    return Reading(chat=reading.chat, recipe=reading.recipe, discards=reading.discards, verdicts=verdicts)


def _as_json(reading: Reading) -> dict[str, Any]:
    windows = [
        {name: getattr(verdict, name) for name in Verdict.__struct_fields__ if name != "stands_alone"}
        for verdict in reading.verdicts
    ]
    return {"chat": reading.chat, "choices": reading.choices, "discards": reading.discards, "windows": windows}


def _print(reading: Reading) -> None:
    chat = reading.chat
    read_by = counted(len(reading.verdicts), "window") if reading.recipe else "read without a model"
    click.echo(f"{styled(chat.title or chat.id, bold=True)}  {styled(f'{chat.tool} {chat.id} · {read_by}', dim=True)}")
    for choice in reading.choices:
        output.say(f"  {'found':<10} {choice.title} ({choice.basis})")
    _print_discards(reading.discards)
    for verdict in reading.verdicts:
        when = f"{verdict.time:%Y-%m-%d %H:%M}" if verdict.time else ""
        remark = " · ".join(filter(None, [when, verdict.reason or ", ".join(verdict.topics)]))
        click.echo(f"  {styled(f'{verdict.outcome:<10}', fg=_COLOURS.get(verdict.outcome))} {styled(remark, dim=True)}")
        output.say(f"  {'':<10} “{clipped(verdict.excerpt, _EXCERPT_LETTERS)}”")
        for found in verdict.candidates:
            output.say(f"  {'':<10} + {found.kind}: {found.title}")
        _print_discards(verdict.discards)
    output.say()


def _print_discards(discards: list[Discard]) -> None:
    for discard in discards:
        output.say(f"  {'':<10} - {discard.kind}: {discard.title} ({REASONS[discard.reason]})")
