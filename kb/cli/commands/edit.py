import click

from kb.base.errors import KbError
from kb.cli import completing, options, output
from kb.cli.editing import edit_until_stored
from kb.cli.written import report
from kb.store.authoring import Written, edit_record
from kb.store.desk import desk_for, find_record
from kb.store.store import Store
from kb.store.transaction import Writer


@click.command("edit")
@click.argument("name", metavar="ID", shell_complete=completing.ids)
@options.json_option
def command(name: str, as_json: bool) -> None:
    """Correct a record in your editor. Later scans keep what you change."""
    repository = options.repository()
    store = Store(repository)
    record_id = find_record(store, name)
    file = desk_for(store, record_id).snapshot.unit(record_id).record
    if file is None:
        raise KbError(f"The proposal removes {record_id}, so there is nothing to edit.")

    def store_edited(data: bytes) -> Written:
        return Writer(repository).run(lambda now: edit_record(now, desk_for(now, record_id), record_id, file, data))

    if written := edit_until_stored(repository, store.shelf.read(file.blob), store_edited):
        report("Edited", [written], as_json)
    else:
        output.note("Nothing was changed.")
