from typing import Any

import click

from kb.base.text import counted
from kb.cli import options, output
from kb.cli.progress import with_progress
from kb.index.embedders import chosen_embedder
from kb.index.fresh import with_lexical
from kb.index.scope import Scope
from kb.index.upkeep import fill_vectors, rebuild_lexical
from kb.store.store import Store

_CACHES = ("lexical", "vectors")


@click.command("index")
@click.option("--only", type=options.choice(_CACHES), help="Leave the other caches as they are.")
@click.option("--rebuild", is_flag=True, help="Start again from the files.")
@click.option("--pending", is_flag=True, help="Also cover records that are not reviewed yet.")
@options.json_option
def command(only: str | None, rebuild: bool, pending: bool, as_json: bool) -> None:
    """Add vectors, so that search finds paraphrases.

    The first run downloads a small model (23 MB). The index of words needs no such step: each search updates it.
    """
    repository, scope = options.repository(), Scope(pending)
    result: dict[str, Any] = {"records": 0, "embedded": 0, "model": None, "problems": []}
    if Store(repository).tip:
        if rebuild and only != "vectors":
            rebuild_lexical(repository, scope, with_progress)
        result |= with_lexical(
            repository,
            scope,
            with_progress,
            lambda index: {"records": len(index.manifest()), "problems": index.state.problems},
        )
    output.warn(result["problems"])
    if result["records"] and only != "lexical":
        embedder = chosen_embedder()
        if embedder.identity is None:
            output.note(f"Fetching the model {embedder.name}, once.")
        embedded = fill_vectors(repository, scope, embedder, with_progress, rebuild=rebuild)
        result |= {"embedded": embedded, "model": embedder.name}
    if as_json:
        output.print_json(result)
    elif not result["records"]:
        output.say("There are no reviewed records to index yet. `kb scan` and `kb review` make some.")
    else:
        vectors = (
            f", {result['embedded']:,} of them newly embedded with {result['model']}" if result["embedded"] else ""
        )
        output.say(f"Indexed {counted(result['records'], 'record')}{vectors}.")
