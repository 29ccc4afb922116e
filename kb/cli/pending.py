"""How commands show pending changes."""

from collections.abc import Sequence
from typing import Any

import click

from kb.base.text import counted
from kb.cli.describing import quoted
from kb.cli.output import say, styled
from kb.store.changes import Change
from kb.store.proposal import Proposal
from kb.store.store import Store

_COLOURS = {"new": "green", "restored": "green", "changed": "yellow", "removed": "red", "dismissed": "red"}


def change_as_json(change: Change) -> dict[str, Any]:
    return {
        "id": change.id,
        "change": change.action,
        "kind": change.kind,
        "title": change.title,
        "topic": change.topic,
        "source": change.source,
        "fields": change.fields,
        "overruled": change.overruled,
    }


def print_changes(changes: Sequence[Change], most: int | None = None) -> None:
    for change in changes[:most]:
        action = styled(f"{change.action:<9}", fg=_COLOURS.get(change.action))
        where = styled(f"{change.id}  {change.source.place if change.source else ''}".rstrip(), dim=True)
        click.echo(f"  {action} {styled(change.title)}{styled(change.detail, fg='yellow')}\n  {'':<9} {where}")
        for source in change.quotes_to_show:
            say(f"  {'':<9} {quoted(source)}")
    if most is not None and len(changes) > most:
        say(f"  and {len(changes) - most:,} more, which `kb review --list` shows")


def print_what_waits(proposal: Proposal, command: str, *, shown: int, held_back: int, dry_run: bool) -> None:
    """The last lines of a command that adds to a capped proposal, after it has shown its own changes."""
    if earlier := len(proposal.changes) - shown:
        say(f"From earlier, waiting for review: {counted(earlier, 'record')}.")
    if held_back:
        say(f"Held back: {held_back:,} more. Review these and {command} again, or raise --limit.")
    if dry_run:
        say("Nothing was sent or written.")
    elif proposal.changes:
        say(next_step(proposal.store))


def next_step(store: Store) -> str:
    if store.by_pull_request:
        return "Next: `kb propose` to open the pull request."
    return "Next: `kb review` to go through them, or `kb approve --all`."
