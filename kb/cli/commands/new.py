import datetime
from typing import Any

import click
from click.core import ParameterSource

from kb.base.errors import KbError
from kb.cli import completing, options, output
from kb.cli.editing import edit_until_stored
from kb.cli.written import report
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.query.patterns import pattern_for, patterns_in
from kb.records.fields import WHY
from kb.records.page import BODY, Page
from kb.records.vocabulary import SCOPES, STATUSES
from kb.store.authoring import Draft, Written, add_record, compose
from kb.store.setup import Start
from kb.store.store import Store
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
@click.option(
    "--supersedes", multiple=True, metavar="ID", shell_complete=completing.ids, help="A decision that it replaces."
)
@click.option("--document", is_flag=True, help="Write the team's next ADR as a file in the working tree.")
@click.option("--pattern", metavar="PATTERN", help="The document's form, by id, folder or family.")
@click.option("--number", type=click.IntRange(1, 999_999), metavar="N", help="The document's number, if not the next.")
@click.option("--print", "only_print", is_flag=True, help="Show the document, and write nothing.")
@options.offline_option
@options.json_option
def command(
    date: datetime.datetime | None,
    document: bool,
    pattern: str | None,
    number: int | None,
    only_print: bool,
    offline: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Write a decision, as a record or as the team's next document.

    On a terminal, and without --decision or --why, your editor opens on a record first. --pattern, --number and
    --print each imply --document.
    """
    day = date.date() if date else datetime.date.today()
    if document or only_print or number or pattern is not None:
        _write_document(Draft(date=day, **given), pattern, number, only_print=only_print, as_json=as_json)
    else:
        _write_record(day, given, offline=offline, as_json=as_json)


def _write_record(day: datetime.date, given: dict[str, Any], *, offline: bool, as_json: bool) -> None:
    in_editor = output.has_terminal() and not (given["decision"] or given["why"])
    draft = Draft(date=day, **(given | _PROMPTS if in_editor else given))
    writer = Writer(options.repository(), Start(offline))

    def store_edited(data: bytes) -> Written:
        return writer.run(lambda store: add_record(store, _without_prompts(data)))

    if in_editor:
        written = edit_until_stored(writer.repository, writer.run(lambda store: compose(store, draft)), store_edited)
    else:
        written = writer.run(lambda store: add_record(store, compose(store, draft)))
    if written is None:
        raise KbError("The draft was left as it was, so nothing was recorded.")
    report("Recorded", [written], as_json)
    _mention_documents(Store(writer.repository))


def _without_prompts(data: bytes) -> bytes:
    """A question that was left as it stood is no part of the decision."""
    page = Page.parse(data, markdown=True)
    for name in (WHY, BODY):
        if page.values.get(name) in _PROMPTS.values():
            page = page.with_value(name, None)
    return page.render()


def _mention_documents(store: Store) -> None:
    try:
        forms = patterns_in(store.snapshot(store.reviewed))
    except KbError as error:
        output.warn([error.message])
        return
    if form := next((form for form in forms if form.family == "adr" and not form.log), None):
        output.note(f"Your team keeps ADRs in {form.folder}. `kb new TITLE --document` writes the next one there.")


def _write_document(draft: Draft, pattern: str | None, number: int | None, *, only_print: bool, as_json: bool) -> None:
    from kb.pipeline.patterns import authoring, placing

    context = click.get_current_context()
    typed = [name for name in context.params if context.get_parameter_source(name) is ParameterSource.COMMANDLINE]
    if {"scope", "services"} & set(typed):
        raise KbError("A document has no place for --scope or --service.", "`kb edit` sets them after the scan.")
    store = Store(options.repository())
    form = pattern_for(Catalog(store, REVIEWED), pattern, "decision")
    if form is None:
        raise KbError(
            "No pattern has been reviewed, so kb does not know the team's form.",
            "`kb scan` proposes one from five ADRs or a template, and `kb review` shows what waits.",
        )
    if form.log and not only_print:
        raise KbError(f"The team's decisions are entries of {form.log}, and kb changes no file.", "Use --print.")
    files = authoring.draft(store, form, draft, number, stated=typed)
    if not only_print:
        placing.create(store.repository, files)
    if as_json:
        listed = [{"path": name, "text": text} for name, text in files.items()]
        output.print_json({"pattern": form.id, "written": not only_print, "files": listed})
    elif only_print:
        for name, text in files.items():
            output.note(f"{name}:")
            output.say(text.removesuffix("\n"))
    else:
        output.say(f"Wrote {' and '.join(files)}, in the form of {form.id}.")
        output.say("Finish it and commit it. `kb scan` proposes its record once it is on the source branch.")
