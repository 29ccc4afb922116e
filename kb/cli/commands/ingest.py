from collections import Counter
from pathlib import Path
from typing import Any

import click

from kb.agents.runtime import Runtime, open_runtime
from kb.base.links import without_planted_link
from kb.base.text import counted
from kb.cli import options, output
from kb.cli.pending import change_as_json, print_changes, print_what_waits
from kb.cli.progress import with_progress
from kb.cli.spending import exit_if_the_model_failed, limit_option, print_usage, spending_options, usage_json
from kb.pipeline.chats.findings import REASONS
from kb.pipeline.chats.ingest import Ingest, Request, ingest
from kb.pipeline.paying import WAITING_LIMIT
from kb.store.changes import tally
from kb.store.setup import Start


@click.command("ingest")
@click.argument("paths", metavar="[FILE]...", nargs=-1, type=click.Path(path_type=Path))
@limit_option(WAITING_LIMIT)
@spending_options
@options.offline_option
@options.json_option
@click.pass_obj
def command(
    folder: Path,
    paths: tuple[Path, ...],
    limit: int,
    dry_run: bool,
    max_cost: float | None,
    no_model: bool,
    offline: bool,
    as_json: bool,
) -> None:
    """Propose the decisions that were made in chats with coding agents.

    Reads what is new in this project's conversations with Claude Code, Codex, Copilot and Cursor, or the named files
    and folders. Only short, redacted quotes enter a record. Without a model, it finds the choices that are plain from
    a conversation's form.
    """
    repository = options.repository()
    runtime = None if no_model else open_runtime(repository, command="ingest", dry_run=dry_run, max_cost=max_cost)
    named = [without_planted_link(folder / path) for path in paths]
    request = Request(paths=named, limit=limit, dry_run=dry_run, start=Start(offline))
    result = ingest(repository, request, runtime, with_progress)
    output.warn_briefly(result.problems, "--json has them all.")
    if not dry_run:
        _warn_of_unfinished(result, runtime)
    if as_json:
        output.print_json(_as_json(result, runtime))
    else:
        _print_reading(result, named=bool(paths), dry_run=dry_run)
        _print_proposal(result, dry_run=dry_run)
    for note in result.notes:
        output.note(note)
    if runtime is None and result.read and not no_model:
        output.note("No model is configured, so kb took only the plainest choices. `kb config model NAME` sets one.")
    print_usage(runtime)
    exit_if_the_model_failed(runtime)


def _warn_of_unfinished(result: Ingest, runtime: Runtime | None) -> None:
    stopped = runtime.usage.stopped if runtime else None
    for reason, count in result.failures.most_common():
        if reason != stopped:
            output.warn(
                [f"The model failed on {counted(count, 'window')}, which the next ingest tries again: {reason}"]
            )


def _as_json(result: Ingest, runtime: Runtime | None) -> dict[str, Any]:
    proposal = result.proposal
    return {
        "branch": None if proposal.is_empty else proposal.branch,
        "conversations": {"read": len(result.read), "unchanged": result.unchanged, "ignored": result.ignored},
        "windows": result.windows,
        "discarded": result.discarded,
        **vars(result.tally),
        "changes": [change_as_json(change) | {"quotes": change.new_quotes} for change in proposal.changes],
        "failures": [{"reason": reason, "windows": count} for reason, count in result.failures.items()],
        "usage": usage_json(runtime),
        "places": result.places,
        "problems": result.problems,
    }


def _print_reading(result: Ingest, *, named: bool, dry_run: bool) -> None:
    if not (result.read or result.unchanged or result.ignored):
        output.say("No conversation with a person was found." + ("" if named else " kb looked in:"))
        for place in () if named else result.places:
            output.say(f"  {place}")
        return
    tools = Counter(reading.chat.tool for reading in result.read)
    by_tool = f" ({', '.join(f'{count:,} {tool}' for tool, count in tools.most_common())})" if tools else ""
    others = {"unchanged": result.unchanged, "ignored": result.ignored}
    rest = "".join(f", {count:,} {state}" for state, count in others.items() if count)
    output.say(f"Read {counted(len(result.read), 'conversation')}{by_tool}{rest}.")
    if windows := {outcome: count for outcome, count in result.windows.items() if count}:
        names = {"unfinished": "to be sent"} if dry_run else {}
        outcomes = ", ".join(f"{count:,} {names.get(outcome, outcome)}" for outcome, count in windows.items())
        output.say(f"{counted(sum(windows.values()), 'window')} for the model: {outcomes}.")
    for reason, count in result.discarded.items():
        if count:
            output.say(f"Dropped {counted(count, 'finding')}, because {REASONS[reason]}.")
    if windows.get("dropped") or any(result.discarded.values()):
        output.say("`kb chats audit --dropped` shows what was left out.")


def _print_proposal(result: Ingest, *, dry_run: bool) -> None:
    proposal, done = result.proposal, result.tally
    if done.withdrawn:
        output.say(f"Withdrew {counted(len(done.withdrawn), 'record')}: rewound, or reviewed in another wording.")
    # Every quote is shown, since this is the user's look at them before they can be pushed.
    if fresh := [change for change in proposal.changes if change.id in (*done.new, *done.confirmed)]:
        output.say(f"\n{'An ingest would propose' if dry_run else f'On {proposal.branch}'}: {tally(fresh)}.")
        for change in fresh:
            print_changes([change])
            if other := done.close_to.get(change.id):
                click.echo(
                    f"  {'':<9} {output.styled(f'close to {other}: does it repeat or replace that?', fg='yellow')}"
                )
        output.say()
    elif result.no_window_is_finished and not dry_run:
        output.say("Nothing was proposed, because the model finished no window.")
    elif result.read or result.unchanged:
        output.say("Nothing new to propose.")
    print_what_waits(proposal, "ingest", shown=len(fresh), held_back=done.held_back, dry_run=dry_run)
