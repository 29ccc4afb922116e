from collections import Counter

import click

from kb.agents.runtime import open_runtime
from kb.base.text import counted
from kb.cli import output
from kb.cli.options import json_option, unverified_option
from kb.cli.portfolio import finish, say_why_empty
from kb.cli.progress import with_progress
from kb.cli.spending import spending_options, usage_json
from kb.portfolio.linking import Linking, link_projects
from kb.portfolio.links import Link, links_folder

_KINDS = {"different": "decided differently", "same": "the same thing", "related": "related"}


@click.command("link")
@click.option("--rebuild", is_flag=True, help="Read every project and judge every pair again. Your edits stay.")
@click.option("--restore", is_flag=True, help="Bring back the links whose files you deleted.")
@click.option("-n", "limit", type=click.IntRange(0), default=15, metavar="N", help="Show N links, not 15; 0 is all.")
@unverified_option
@spending_options
@json_option
def command(
    rebuild: bool,
    restore: bool,
    limit: int,
    unverified: bool,
    dry_run: bool,
    max_cost: float | None,
    no_model: bool,
    as_json: bool,
) -> None:
    """Link what your projects share, or decided differently.

    The links are files in your data folder. Edit, add or delete them, and later runs keep what you did.
    """
    runtime = None if no_model else open_runtime(None, command="link", dry_run=dry_run, max_cost=max_cost)
    result = link_projects(
        runtime, rebuild=rebuild, restore=restore, unverified=unverified, dry=dry_run, progress=with_progress
    )
    tally = result.tally
    counts = {"added": len(tally.added), "updated": len(tally.changed), "removed": len(tally.removed)}
    output.warn_briefly(result.problems, "`--json` lists them.")
    if as_json:
        projects = {"projects": result.portfolio.names, "read": result.portfolio.read, "folder": str(links_folder())}
        rest = {"problems": result.problems, "notes": result.notes, "usage": usage_json(runtime)}
        left = {"dismissed": tally.dismissed, "unjudged": result.unjudged}
        output.print_json({"links": result.links, **projects, **counts, **left, **rest})
    else:
        _print_links(result, limit)
        if result.links or tally.removed:
            changes = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "nothing changed"
            output.say(f"{'A run would leave' if dry_run else 'In'} {links_folder()}: {changes}.")
        if tally.dismissed:
            output.say(f"Left out {counted(tally.dismissed, 'link')} that you deleted. `--restore` undoes that.")
    for note in result.notes:
        output.note(note)
    if runtime is None and result.unjudged and not no_model:
        output.note(f"A model could judge {counted(result.unjudged, 'near pair')}. `kb config model NAME` sets one.")
    finish(result.portfolio, runtime)


def _print_links(result: Linking, limit: int) -> None:
    links, projects = result.links, counted(len(result.portfolio.names), "project")
    if unread := len(result.portfolio.missing):
        projects += f" ({unread:,} could not be read)"
    if not links:
        say_why_empty(result.portfolio, f"No links in {projects}. `kb projects add PATH` adds another.")
        return
    for link in links[: limit or None]:
        _print_link(link)
    if 0 < limit < len(links):
        output.say(f"{len(links) - limit:,} more, which `kb link -n 0` shows.")
    kinds = Counter[str](link.kind for link in links)
    parts = ", ".join(f"{kinds[kind]:,} {words}" for kind, words in _KINDS.items() if kinds[kind])
    output.say(f"{counted(len(links), 'link')} in {projects}: {parts}.")


def _print_link(link: Link) -> None:
    standing = f"{_KINDS[link.kind]}, {link.score:.2f}, by {link.origin}"
    standing += ", unverified" if link.unverified else ""
    click.echo(f"{output.styled(link.name or 'A link', bold=True)}  {output.styled(f'({standing})', dim=True)}")
    for end, title in zip(link.between, (*link.titles, "", ""), strict=False):
        output.say(f"  {end}  {title}".rstrip())
    for evidence in link.evidence:
        output.say(f"  Why: {evidence}")
    output.say()
