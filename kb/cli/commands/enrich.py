import os
from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict

from kb.agents.runtime import Runtime, open_runtime
from kb.base.errors import KbError
from kb.base.text import counted
from kb.cli import options, output
from kb.cli.pending import change_as_json, print_changes, print_what_waits
from kb.cli.progress import with_progress
from kb.cli.spending import exit_if_the_model_failed, limit_option, print_usage, spending_options, usage_json
from kb.pipeline.enrich.files import notes_under
from kb.pipeline.enrich.run import STAGES, Enrichment, Request, enrich
from kb.pipeline.paying import WAITING_LIMIT
from kb.store.changes import tally
from kb.store.setup import Start


@click.command("enrich")
@click.option("--only", multiple=True, type=click.Choice(STAGES), help="Run only this stage. It may be repeated.")
@limit_option(WAITING_LIMIT)
@click.option("--lookup", is_flag=True, help="Look the industry's concepts up in Wikipedia, or at your lookup_url.")
@click.option("--summaries", type=click.IntRange(0), default=0, metavar="N", help="Have the model summarise N files.")
@click.option("--show", metavar="PATH", help="Print the notes on a file or a folder's files, and propose nothing.")
@click.option("--force", is_flag=True, help="Propose even if the last run read a later commit.")
@spending_options
@options.offline_option
@options.json_option
@click.pass_obj
def command(
    folder: Path,
    only: tuple[str, ...],
    limit: int,
    lookup: bool,
    summaries: int,
    show: str | None,
    force: bool,
    dry_run: bool,
    max_cost: float | None,
    no_model: bool,
    offline: bool,
    as_json: bool,
) -> None:
    """Propose a profile, decisions from designs, the industry and gaps.

    Reads the source branch's tip. Each stage works without a model, and a configured one adds to it.
    """
    if show is not None:
        _show(folder, show, as_json=as_json)
        return
    stages, repository = only or STAGES, options.repository()
    if lookup and (offline or "industry" not in stages):
        raise KbError("--lookup needs the network and the stage `industry`.", "Leave out --offline and --only.")
    runtime = None if no_model else open_runtime(repository, command="enrich", dry_run=dry_run, max_cost=max_cost)
    if summaries and (runtime is None or "files" not in stages):
        raise KbError("--summaries needs a model and the stage `files`.", "`kb config model NAME` sets a model.")
    request = Request(
        stages=stages,
        limit=limit,
        summaries=summaries,
        lookup=lookup,
        force=force,
        dry_run=dry_run,
        start=Start(offline),
    )
    result = enrich(repository, request, runtime, with_progress)
    output.warn_briefly([*result.survey.problems, *result.proposal.proposed.problems], "--json has them all.")
    for reason, count in result.survey.failures.most_common():
        output.warn([f"The model failed on {counted(count, 'input')}, which the next run tries again: {reason}"])
    if as_json:
        output.print_json(_as_json(result, runtime))
    else:
        _print_result(result, dry_run=dry_run)
    for note in result.survey.notes:
        output.note(note)
    print_usage(runtime)
    if failure := result.survey.lookup_failure:
        raise KbError(f"No concepts were proposed: {failure}", "Try again, or check `kb config lookup_url`.")
    exit_if_the_model_failed(runtime)


def _show(folder: Path, path: str, *, as_json: bool) -> None:
    repository = options.repository()
    inside = Path(os.path.relpath((folder / path).resolve(), repository.top or folder.resolve())).as_posix()
    if f"{inside}/".startswith("../"):
        raise KbError(f"{path} is outside this repository.", "Name another repository with `kb -C DIR`.")
    notes, problems = notes_under(repository, inside, with_progress)
    output.warn_briefly(problems, "--json has them all.")
    if as_json:
        output.print_json(
            {"files": [{"path": one, **asdict(note)} for one, note in notes.items()], "problems": problems}
        )
        return
    for one, note in notes.items():
        output.say(f"{one}: {note}")


def _as_json(result: Enrichment, runtime: Runtime | None) -> dict[str, Any]:
    proposal, survey = result.proposal, result.survey
    return {
        "branch": None if proposal.is_empty else proposal.branch,
        "changes": [change_as_json(change) for change in proposal.changes],
        "touched": sorted(result.touched),
        "held": result.held,
        "held_back": result.held_back,
        "counts": survey.counts,
        "failures": [{"reason": reason, "inputs": count} for reason, count in survey.failures.items()],
        "usage": usage_json(runtime),
        "problems": [*survey.problems, *proposal.proposed.problems],
        "notes": survey.notes,
    }


def _print_result(result: Enrichment, *, dry_run: bool) -> None:
    proposal, counts = result.proposal, result.survey.counts
    if result.held:
        output.say(f"Nothing was proposed: {result.held}.")
        return
    by_noun = {"design document": counts.design_documents, "code file": counts.code_files}
    if read := [counted(count, noun) for noun, count in by_noun.items() if count is not None]:
        output.say(f"Read {' and '.join(read)}.")
    if dropped := counts.dropped_findings:
        output.say(f"Dropped {counted(dropped, 'finding')} of the model's as unquoted, unsupported or unsure.")
    if fresh := [change for change in proposal.changes if change.id in result.touched]:
        output.say(f"{'A run would propose' if dry_run else f'On {proposal.branch}'}: {tally(fresh)}.")
        print_changes(fresh)
    else:
        output.say("Nothing new to propose.")
    if withdrawn := len(result.touched) - len(fresh):
        output.say(f"No longer proposed: {counted(withdrawn, 'change')}.")
    print_what_waits(proposal, "enrich", shown=len(fresh), held_back=result.held_back, dry_run=dry_run)
