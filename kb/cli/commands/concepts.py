from typing import Any

import click

from kb.agents.runtime import open_runtime
from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.text import counted
from kb.cli import options, output
from kb.cli.pending import change_as_json, next_step
from kb.cli.progress import with_progress
from kb.cli.spending import exit_if_the_model_failed, print_usage, spending_options, usage_json
from kb.index.catalog import Catalog
from kb.index.scope import PENDING, REVIEWED
from kb.pipeline.concepts import Gathering, gather
from kb.query.concepts import concept_named, concepts_of
from kb.records.parsing import Record
from kb.store.changes import tally
from kb.store.snapshot import Snapshot
from kb.store.store import Store


@click.command("concepts")
@click.argument("name", required=False)
@click.option("--list", "only_list", is_flag=True, help="List the reviewed concepts, and propose nothing.")
@click.option("--rebuild", is_flag=True, help="Group and name them anew. What people did to them stays.")
@spending_options
@options.json_option
def command(
    name: str | None,
    only_list: bool,
    rebuild: bool,
    dry_run: bool,
    max_cost: float | None,
    no_model: bool,
    as_json: bool,
) -> None:
    """Gather the reviewed records into concepts, or show one.

    Each new record joins a near concept, starts one with another record, or merges two. The changes are proposed for
    review. With NAME, this only shows that concept.
    """
    repository = options.repository()
    if rebuild and (name is not None or only_list):
        raise KbError("--rebuild works on all concepts, so it goes with neither a name nor --list.")
    if name is not None or only_list:
        _read(repository, name, as_json)
        return
    runtime = None if no_model else open_runtime(repository, command="concepts", dry_run=dry_run, max_cost=max_cost)
    done = gather(repository, runtime, with_progress, rebuild=rebuild, dry_run=dry_run)
    proposal = done.proposal
    output.warn(done.warnings)
    if as_json:
        concepts = [_as_json(one, proposal.proposed, proposal.reviewed) for one in concepts_of(proposal.proposed)]
        changes = list(map(change_as_json, proposal.changes))
        output.print_json({"concepts": concepts, "loose": done.loose, "changes": changes, "usage": usage_json(runtime)})
    else:
        _print_gathering(done, dry_run=dry_run)
    print_usage(runtime)
    exit_if_the_model_failed(runtime)


def _read(repository: Repository, name: str | None, as_json: bool) -> None:
    catalog = Catalog(Store(repository), REVIEWED if name is None else PENDING)
    output.warn(catalog.problems)
    found = concepts_of(catalog.snapshot) if name is None else [concept_named(catalog.snapshot, name)]
    concepts = [_as_json(concept, catalog.snapshot, catalog.reviewed) for concept in found]
    if as_json:
        output.print_json({"concepts": concepts, "problems": catalog.problems})
    elif not found:
        output.say("No concept has been reviewed. `kb concepts` proposes some.")
    else:
        _print_line(found[0], "not reviewed yet" if concepts[0]["pending"] else "")
        for concept in found[1:]:
            _print_line(concept, "")
        if name is not None:
            output.say(f"\n{found[0].body}")


def _as_json(concept: Record, snapshot: Snapshot, reviewed: Snapshot) -> dict[str, Any]:
    header, file = concept.header, snapshot.unit(concept.header.id).record
    return {
        "id": header.id,
        "file": file and file.path,
        "title": header.title,
        "tags": header.tags,
        "members": header.members,
        "summary": concept.body,
        "pending": file != reviewed.unit(header.id).record,
    }


def _print_gathering(done: Gathering, *, dry_run: bool) -> None:
    proposal = done.proposal
    actions = {change.id: change.action for change in proposal.changes}
    concepts = concepts_of(proposal.proposed)
    for concept in concepts:
        _print_line(concept, actions.get(concept.header.id, ""))
    for change in proposal.changes:
        if change.action == "removed":
            _print_line(proposal.reviewed.records[change.id], "removed")
    loose = f", and {counted(len(done.loose), 'record')} near no other" if done.loose else ""
    output.say(f"{counted(len(concepts), 'concept')}{loose}.")
    if not (concepts or done.loose):
        output.say("Concepts gather reviewed records. `kb scan` proposes records, and `kb review` approves them.")
    if not proposal.changes:
        output.say("Nothing to propose.")
    elif dry_run:
        output.say(f"This would propose: {tally(proposal.changes)}. Nothing was written.")
    else:
        output.say(f"On {proposal.branch}: {tally(proposal.changes)}.\n{next_step(proposal.store)}")


def _print_line(concept: Record, remark: str) -> None:
    header = concept.header
    facts = output.styled(f"{counted(len(header.members), 'record')} · {header.id}", dim=True)
    click.echo(f"{output.styled(header.title, bold=True)}  {facts}  {output.styled(remark, fg='yellow')}".rstrip())
