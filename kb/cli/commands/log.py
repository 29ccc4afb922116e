from itertools import groupby

import click

from kb.cli import completing, options, output
from kb.cli.changed_fields import in_brief
from kb.cli.output import styled
from kb.index.scope import Scope
from kb.query.history.events import Event
from kb.query.history.log import log
from kb.records.vocabulary import NODE_KINDS
from kb.store.store import Store

_COLOURS = {"proposed": "cyan", "approved": "green", "recorded": "green", "dismissed": "red", "removed": "red"}
_OBJECTS = {"changed": "a change to ", "removed": "the removal of "}
_FIELDS_SHOWN = 6


@click.command("log")
@click.argument("name", metavar="[ID]", required=False, shell_complete=completing.ids)
@click.option("-n", "count", type=click.IntRange(0), default=100, show_default=True, help="The most events; 0 is all.")
@options.kind_option()
@options.scope_options
@options.json_option
def command(name: str | None, count: int, kind: tuple[str, ...], pending: bool, at: str | None, as_json: bool) -> None:
    """Show who proposed, approved, edited or superseded what, and when.

    The newest comes first. ID is a record, even one that is gone, or the name of a part of the graph.
    """
    story = log(Store(options.repository()), Scope(pending, at), name, kind, count)
    output.warn_briefly([*story.problems, *story.notes], "--json lists them.")
    if as_json:
        output.print_json(story._asdict())
        return
    titles = {event.id: event.number or event.id for event in story.events}
    for heading, events in groupby(story.events, _heading):
        click.echo("\n".join([heading, *(_row(event, titles) for event in events)]))
    if story.more:
        output.note("There are older events. `-n 0` shows all.")
    elif not story.events:
        output.note("Nothing has been reviewed yet." if not (at or kind or pending) else "Nothing matches.")


def _heading(event: Event) -> str:
    number = event.pull_request
    request = number and f"{'merge' if number.startswith('!') else 'pull'} request {number}"
    waiting = "not reviewed yet" if event.pending else None
    facts = " · ".join(filter(None, [event.commit[:8], event.via, request, waiting]))
    return f"{event.date.astimezone():%Y-%m-%d %H:%M}  {styled(_who(event), bold=True)}  {styled(facts, dim=True)}"


def _who(event: Event) -> str:
    if event.by:
        return event.by.name
    candidates = " or ".join(person.name for person in event.among)
    return f"someone (the commit names {candidates})" if candidates else "someone"


def _row(event: Event, labels: dict[str, str]) -> str:
    remarks = [in_brief(field) for field in event.fields[:_FIELDS_SHOWN]]
    if len(event.fields) > _FIELDS_SHOWN:
        remarks.append(f"and {len(event.fields) - _FIELDS_SHOWN:,} more")
    if event.superseded_by:
        remarks.append(f"by {labels.get(event.superseded_by, event.superseded_by)}")
    if event.reason:
        remarks.append(" ".join(event.reason.split()))
    name = event.title if event.kind in NODE_KINDS else f"{event.number or event.id.rpartition('-')[2]} {event.title}"
    action = styled(event.action.ljust(10), fg=_COLOURS.get(event.action, "yellow"))
    remark = styled(f"  ({', '.join(remarks)})", dim=True) if remarks else ""
    return f"  {action} {styled(_OBJECTS.get(event.change or '', '') + name)}{remark}"
