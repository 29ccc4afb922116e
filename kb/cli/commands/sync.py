import textwrap
from typing import Any

import click

from kb.base.text import counted
from kb.base.yaml_writing import write_mapping
from kb.cli import options, output
from kb.cli.failures import FINDINGS
from kb.cli.output import styled
from kb.cli.pending import change_as_json, print_changes
from kb.cli.quotes import confirm_quotes
from kb.cli.spec.approved import propose_decisions_of_specs
from kb.store.changes import tally
from kb.store.choices import ALL, Choices
from kb.store.conflicts import Conflict
from kb.store.enlisting import fetch_all
from kb.store.linked import team_list
from kb.store.sync import Synced, sync

_CHANGES_SHOWN = 10


@click.command("sync")
@click.option("--push", is_flag=True, help="Also push the knowledge branch.")
@click.option("--mine", multiple=True, metavar="ID", help=f"Keep your side of a conflict, or of `{ALL}`.")
@click.option("--theirs", multiple=True, metavar="ID", help=f"Keep the other side of a conflict, or of `{ALL}`.")
@options.json_option
def command(push: bool, mine: tuple[str, ...], theirs: tuple[str, ...], as_json: bool) -> int:
    """Fetch the team's knowledge, and merge it with yours.

    Records are merged field by field, and proposals that were merged are cleared away. If two people changed one
    field, both sides are shown and the exit status is 1. In pull-request mode the knowledge is never pushed.
    The knowledge of the repositories that kb.yaml links by URL is fetched too.
    """
    repository = options.repository()
    if push:
        confirm_quotes(repository, of_the_proposal=False)
    synced = sync(repository, Choices(mine, theirs), pushing=push)
    synced.warnings.extend(map(str, fetch_all(team_list(synced.store)).problems))
    output.warn(synced.warnings)
    if as_json:
        output.print_json(_as_json(synced))
    else:
        _print(synced, pushing=push)
    if synced.failure:
        raise synced.failure
    if not synced.conflicts:
        propose_decisions_of_specs(synced.store)
    return FINDINGS if synced.conflicts else 0


def _as_json(synced: Synced) -> dict[str, Any]:
    told = ("cleared", "pushed", "to_push", "to_propose", "conflicts", "settled", "warnings")
    return {
        "remote": synced.store.names.remote,
        "commit": synced.store.tip,
        "received": list(map(change_as_json, synced.received)),
        **{name: getattr(synced, name) for name in told},
        "error": synced.failure and synced.failure.message,
    }


def _print(synced: Synced, *, pushing: bool) -> None:
    remote, branch = synced.store.names.remote, synced.store.names.branch
    if synced.received:
        output.say(f"From {remote}: {tally(synced.received)}.")
        print_changes(synced.received[:_CHANGES_SHOWN])
        if (more := len(synced.received) - _CHANGES_SHOWN) > 0:
            output.say(f"  and {more:,} more, which `kb log` shows")
    elif not synced.conflicts:
        output.say(f"No new records from {remote}.")
    for conflict in (*synced.settled, *synced.conflicts):
        _print_conflict(conflict, "Conflict" if conflict in synced.conflicts else "Settled")
    for proposal in synced.cleared:
        output.say(f"Cleared away {proposal}: nothing on it waits for review any more.")
    if synced.pushed:
        output.say(f"Pushed {branch} to {remote}.")
    elif synced.to_push and not pushing:
        output.say(f"{branch} has commits that {remote} lacks. `kb sync --push` shares them.")
    elif pushing and synced.store.by_pull_request:
        output.say(f"Nothing was pushed: this team changes {branch} through pull requests.")
    if synced.to_propose:
        output.say(f"Not sent for review yet: {', '.join(synced.to_propose)}. `kb propose` does that.")
    if synced.conflicts:
        example = synced.conflicts[0].subject
        output.say(f"{counted(len(synced.conflicts), 'conflict')} to settle. Both sides are still on their branches.")
        output.say(f"Choose for each, in one command: `kb sync --mine {example}`, or --theirs. `{ALL}` names them all.")


def _print_conflict(conflict: Conflict, state: str) -> None:
    title = f" “{conflict.title}”" if conflict.title != conflict.subject else ""
    click.echo(f"{styled(f'{state}:', fg='green' if state == 'Settled' else 'red')} {styled(f'{conflict}{title}')}")
    for name, side in (("mine", conflict.mine), ("theirs", conflict.theirs)):
        kept = {"Settled": ", kept", "Conflict": ", chosen"}[state] if conflict.kept == name else ""
        click.echo(styled(f"  {name}, on {side.branch}{kept}:", bold=True))
        output.say(textwrap.indent(_shown(side.value), "    "))


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return write_mapping(value).rstrip()
    if isinstance(value, list):
        return "\n".join(f"- {textwrap.indent(_shown(item), '  ').lstrip()}" for item in value) or "(empty)"
    return "(none)" if value is None else str(value).rstrip()
