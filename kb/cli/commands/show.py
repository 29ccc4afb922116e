import click
from rich.console import Console
from rich.markdown import Markdown
from rich.segment import Segments

from kb.base.text import decode_text, printable
from kb.cli import completing, options, output
from kb.cli.describing import cautions, facts_line, quoted
from kb.cli.output import styled
from kb.index.scope import Scope
from kb.query.listing import Shown, show_record
from kb.records.rules import bans_of
from kb.store.projects import project_named
from kb.store.store import Store

_WIDEST_TEXT = 100


@click.command("show")
@click.argument("name", metavar="ID", shell_complete=completing.ids)
@options.scope_options
@click.option("--raw", is_flag=True, help="Print the file as it is stored.")
@options.json_option
def command(name: str, pending: bool, at: str | None, raw: bool, as_json: bool) -> None:
    """Show one record.

    An ID is a record's id, any unique prefix of it, or the team's own number, such as ADR-12 or orders/ADR-12.
    REPO:ID is a record of a linked repository.
    """
    repo, colon, inside = name.partition(":")
    store = project_named(options.repository_if_any(), repo) if colon else Store(options.repository())
    shown = show_record(store, inside if colon else name, Scope(pending, at))
    output.warn([*shown.catalog.problems, *shown.catalog.notes])
    if as_json:
        output.print_json(shown.as_json())
    elif raw:
        output.say(decode_text(shown.text).rstrip("\n"))
    else:
        _print_record(shown)


def _print_record(shown: Shown) -> None:
    summary, snapshot = shown.summary, shown.catalog.snapshot
    click.echo(f"{styled(summary.title, bold=True)}\n{facts_line(summary)}")
    for caution in cautions(summary):
        click.echo(styled(caution, fg="yellow"))
    if shown.body:
        output.say()
        _print_markdown(printable(shown.body))
    output.say()
    if quotes := [quoted(source) for source in summary.sources if source.quote]:
        output.say("\n".join([*quotes, ""]))
    details = {
        "id": [summary.id],
        "supersedes": [f"{snapshot.title(record_id)} ({record_id})" for record_id in summary.supersedes],
        "applies to": summary.applies_to,
        "symbols": summary.symbols,
        "forbids": [f"{ban.kind} {ban.target}" for ban in bans_of(summary)],
        "services": summary.services,
        "tables": summary.entities,
        "deciders": summary.deciders,
        "tags": summary.tags,
        "also from": [source.place for source in summary.sources[1:] if not source.quote],
        "edited": shown.edited,
    }
    for label, values in details.items():
        if values:
            click.echo(f"{styled(label.ljust(11), dim=True)} {styled(', '.join(values))}")


def _print_markdown(text: str) -> None:
    console = Console()
    if console.is_terminal:
        drawn = console.render(
            Markdown(text, hyperlinks=False), console.options.update_width(min(console.width, _WIDEST_TEXT))
        )
        # Markdown can spell a control code in plain letters, as in `&#13;` or `<https://a/%1b>`.
        console.print(Segments(segment._replace(text=printable(segment.text)) for segment in drawn))
    else:
        output.say(text)
