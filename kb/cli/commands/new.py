import datetime
from typing import Any

import click

from kb.base.errors import KbError
from kb.cli import options, output
from kb.cli.editing import edit_until_stored
from kb.cli.written import report
from kb.records.vocabulary import SCOPES, STATUSES
from kb.store.authoring import Draft, Written, add_record, compose
from kb.store.setup import Start
from kb.store.transaction import Writer

_PROMPTS = {"decision": "What was decided?", "why": "What made this the best choice?"}


@click.command("new")
@click.argument("title")
@click.option("--decision", "-m", default="", metavar="TEXT", help="What was decided.")
@click.option("--why", default="", metavar="TEXT", help="The reason.")
@click.option("--rejected", multiple=True, metavar="TEXT", help="An option that was not chosen.")
@click.option("--status", type=options.choice(STATUSES), default="accepted", metavar="STATUS", show_default=True)
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="The default is today.")
@click.option("--scope", type=options.choice(SCOPES), default="technical", show_default=True)
@click.option("--decider", "deciders", multiple=True, metavar="NAME", help="Who decided.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="A word to filter by.")
@click.option("--service", "services", multiple=True, metavar="NAME", help="A service that it concerns.")
@click.option("--applies-to", multiple=True, metavar="PATTERN", help="The paths that it governs.")
@click.option("--supersedes", multiple=True, metavar="ID", help="A decision that it replaces.")
@options.offline_option
@options.json_option
def command(date: datetime.datetime | None, offline: bool, as_json: bool, **given: Any) -> None:
    """Write a decision that has no document.

    On a terminal, and without --decision or --why, your editor opens on it first.
    """
    in_editor = output.has_terminal() and not (given["decision"] or given["why"])
    draft = Draft(date=date.date() if date else datetime.date.today(), **(given | _PROMPTS if in_editor else given))
    writer = Writer(options.repository(), Start(offline))

    def store_edited(data: bytes) -> Written:
        return writer.run(lambda store: add_record(store, data))

    if in_editor:
        written = edit_until_stored(writer.repository, writer.run(lambda store: compose(store, draft)), store_edited)
    else:
        written = writer.run(lambda store: add_record(store, compose(store, draft)))
    if written is None:
        raise KbError("The draft was left as it was, so nothing was recorded.")
    output.warn(writer.prepared.warnings)
    report("Recorded", [written], as_json)
