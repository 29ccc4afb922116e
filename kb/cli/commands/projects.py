from typing import Any

import click

from kb.base.errors import KbError
from kb.base.text import counted
from kb.cli import options, output
from kb.cli.failures import COULD_NOT_RUN
from kb.cli.progress import with_progress
from kb.index.projects import Joined, Reach, with_joined
from kb.index.projects_update import fill_vectors
from kb.store import enlisting
from kb.store.addresses import without_password
from kb.store.linked import Project, personal_list
from kb.store.projects import every_entry, knowledge_of, with_knowledge
from kb.store.setup import Start
from kb.store.transaction import Writer

_team_option = click.option("--team", is_flag=True, help="Change the list in kb.yaml, and not your own.")


@click.group("projects")
def command() -> None:
    """Keep the list of linked repositories: yours, or the team's."""


@command.command("add")
@click.argument("address", metavar="PATH|URL")
@_team_option
@click.option("--name", metavar="NAME", help="What to call it. The default is the last part of its address.")
@click.option("--offline", is_flag=True, help="Fetch nothing.")
@options.json_option
def add(address: str, team: bool, name: str | None, offline: bool, as_json: bool) -> None:
    """Link a repository.

    A checkout is read where it is. Of a URL, only the knowledge branch is fetched. With --team, a PATH also lets
    scans of this clone read that code, and propose what they find in it.
    """
    writer = Writer(options.repository(), Start(offline)) if team else None
    address, warnings = enlisting.checked_address(address, click.get_current_context().obj, name, offline=offline)
    if writer:
        added = enlisting.add_to_team(writer, address, name)
    else:
        added = enlisting.add_personal(address, name)
        checkouts = (one for one in personal_list() if one.name == added.name and one.checkout)
        warnings += map(str, with_knowledge(checkouts).missing.values())
    output.warn(warnings)
    if as_json:
        output.print_json(added._asdict() | {"address": address, "warnings": warnings})
    elif added.stored_in:
        output.say(f"Added {added.name} to {added.stored_in}.")
    else:
        output.say(f"{added.name} is listed already, and is read from {address}.")


@command.command("remove")
@click.argument("name")
@_team_option
@options.json_option
def remove(name: str, team: bool, as_json: bool) -> None:
    """Take a repository off a list. The repository itself is left alone."""
    removed = (
        enlisting.remove_from_team(Writer(options.repository()), name) if team else enlisting.remove_personal(name)
    )
    if as_json:
        output.print_json(removed._asdict())
    else:
        output.say(f"Removed {removed.name} from {removed.stored_in}.")


@command.command("list")
@options.json_option
def list_projects(as_json: bool) -> None:
    """Show both lists, and what cannot be read."""
    projects, problems = every_entry(options.repository_if_any())
    rows = list(map(_row, projects))
    if as_json:
        output.print_json({"results": rows, "problems": problems})
        return
    output.warn(problems)
    width = max((len(row["name"]) for row in rows), default=0)
    for row in rows:
        output.say(f"{row['name']:<{width}}  {row['list']:<8}  {row['checkout'] or row['address']}")
        if row["problem"]:
            output.say(f"{'':<{width}}  {row['problem']}")
    if not rows:
        output.say("No repository is linked. `kb projects add PATH|URL` links one.")


@command.command("update")
@click.option("--strict", is_flag=True, help="Exit with 2 if any cannot be fetched or read.")
@options.json_option
def update(strict: bool, as_json: bool) -> int:
    """Fetch the knowledge of those linked by URL, and index what changed."""
    reach = Reach(options.repository_if_any())
    fetched = enlisting.fetch_all(every_entry(reach.repository)[0])
    notes = []

    def finish(index: Joined) -> Joined:
        try:
            fill_vectors(reach, index, with_progress)
        except KbError as error:
            notes.append(f"No vectors were added. {error.message}")
        return index

    index = with_joined(reach, with_progress, finish)
    unfetched = {problem.file for problem in fetched.problems}
    problems = [*fetched.problems, *(problem for problem in index.state.problems if problem.file not in unfetched)]
    output.warn([*problems, *notes])
    if as_json:
        output.print_json(
            {
                "changed": bool(fetched.changed),
                "fetched": fetched.changed,
                "records_read": index.read,
                "problems": problems,
            }
        )
    else:
        news = f"New knowledge from {', '.join(fetched.changed)}." if fetched.changed else "Fetched nothing new."
        output.say(f"{news} {counted(len(index.members.by_name), 'project')} can be searched.")
    return COULD_NOT_RUN if strict and problems else 0


def _row(project: Project) -> dict[str, Any]:
    try:
        commit, problem = knowledge_of(project).reviewed, None
    except KbError as error:
        commit, problem = None, error.message
    return {
        "name": project.name,
        "list": project.listed,
        "address": without_password(project.address),
        "checkout": project.checkout and str(project.checkout),
        "commit": commit,
        "problem": problem,
    }
