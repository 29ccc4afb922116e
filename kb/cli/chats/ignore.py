import click

from kb.cli import options, output
from kb.pipeline.chats.findings import source_path
from kb.pipeline.chats.ignoring import Withdrawal, ignore, stop_ignoring
from kb.pipeline.chats.readings import Readings
from kb.query.chats import chat_named, chats_for
from kb.sources.chats.reading import each_once


@click.command("ignore")
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Let the next ingest read them again.")
@options.json_option
def command(names: tuple[str, ...], undo: bool, as_json: bool) -> None:
    """Keep conversations private: ingest skips them, and what waits from them is withdrawn.

    Unlike a dismissal, this leaves nothing on the knowledge branch.
    """
    repository = options.repository()
    ingested = [reading.chat for reading in Readings(repository.cache_dir).all()]
    known = each_once([*chats_for(repository).chats, *ingested])
    chats = [chat_named(known, name) for name in names]
    if undo:
        stop_ignoring(repository, chats)
    withdrawn, still_quoted = Withdrawal([], []) if undo else ignore(repository, chats)
    output.warn(f"{record_id} still quotes it, as it was reviewed, edited or pushed." for record_id in still_quoted)
    if as_json:
        sources = list(map(source_path, chats))
        output.print_json({"chats": sources, "ignored": not undo, "withdrawn": withdrawn, "still_quoted": still_quoted})
        return
    for chat in chats:
        output.say(f"{'No longer ignoring' if undo else 'Ignoring'} {chat.id}  {chat.title}")
    for record_id in withdrawn:
        output.say(f"Withdrew {record_id}.")
