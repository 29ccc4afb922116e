from collections import Counter
from typing import Any

import click

from kb.base.text import counted
from kb.cli import options, output
from kb.cli.describing import STATUS_COLOURS, cautions
from kb.cli.output import styled
from kb.index.catalog import Catalog
from kb.index.filters import Filters
from kb.index.scope import Scope
from kb.query.listing import list_dismissed, list_records
from kb.records.summary import Summary
from kb.records.vocabulary import NODE_KINDS
from kb.store.proposal import proposals
from kb.store.store import Store


@click.command("list")
@options.filter_options
@options.scope_options
@click.option("--dismissed", is_flag=True, help="List the dismissed records instead, with the reasons.")
@options.json_option
def command(pending: bool, at: str | None, dismissed: bool, as_json: bool, **filters: Any) -> None:
    """List the records, oldest first."""
    store = Store(options.repository())
    catalog = Catalog(store, Scope(pending, at))
    if dismissed and any(filters.values()):
        raise click.UsageError("--dismissed takes no filters.")
    if dismissed:
        _print_dismissed(catalog, as_json)
        return
    results = list_records(catalog, Filters(**filters))
    output.warn([*catalog.problems, *catalog.notes])
    if as_json:
        output.print_json({"results": results, "problems": catalog.problems, "notes": catalog.notes})
        return
    _print_rows(results)
    if not results:
        output.note("No records match." if catalog.summaries else "There are no records yet.")
    if not (pending or at) and (waiting := sum(len(proposal.changes) for proposal in proposals(store))):
        output.note(f"Waiting for review: {counted(waiting, 'change')}. `kb list --pending` includes them.")


def _print_rows(results: list[Summary]) -> None:
    """The first column is a name that other commands accept: the team's number if it is unique, else the id's end."""
    numbers = Counter(summary.number for summary in results)
    names = [one.number if one.number and numbers[one.number] == 1 else _short(one) for one in results]
    width = max(map(len, names), default=0)
    for name, summary in zip(names, results, strict=True):
        day = f"{summary.day or ''}{'*' if summary.first_seen else ''}"
        status = styled(f"{summary.standing:<10}", fg=STATUS_COLOURS.get(summary.status))
        remarks = "".join(styled(f"  [{caution}]", fg="yellow") for caution in cautions(summary))
        click.echo(f"{styled(name.ljust(width), dim=True)}  {day:<11} {status}  {styled(summary.title)}{remarks}")
    if any(summary.first_seen for summary in results):
        output.note("* The source states no date, so this is the day git first saw it.")


def _print_dismissed(catalog: Catalog, as_json: bool) -> None:
    entries = list_dismissed(catalog)
    output.warn(catalog.problems)
    if as_json:
        results = [{"id": e.id, "title": e.title, "reason": e.dismissed, "sources": [e.source]} for e in entries]
        output.print_json({"results": results, "problems": catalog.problems})
        return
    for entry in entries:
        output.say(f"{entry.id}  {entry.source.path}  ({entry.dismissed or 'a reviewer deleted it'})")
    if not entries:
        output.note("Nothing has been dismissed.")


def _short(summary: Summary) -> str:
    return summary.id.rpartition("-")[2] if summary.kind not in NODE_KINDS else summary.id
