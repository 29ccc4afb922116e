from typing import Any

import click

from kb.base.repository import Repository
from kb.base.text import counted
from kb.cli import options, output
from kb.cli.progress import with_progress

_CACHES = ("symbols", "lexical", "vectors")


@click.command("index")
@click.option("--only", type=options.choice(_CACHES), help="Leave the other caches as they are.")
@click.option("--rebuild", is_flag=True, help="Start again from the files.")
@click.option("--pending", is_flag=True, help="Also cover records that are not reviewed yet.")
@options.json_option
def command(only: str | None, rebuild: bool, pending: bool, as_json: bool) -> None:
    """Add vectors, so that search finds paraphrases.

    The first run downloads a small model (23 MB). The indexes of words and of symbols are brought up to date too, but
    need no such step: each command that reads them does that.
    """
    repository = options.repository()
    result: dict[str, Any] = {"problems": []}
    if only != "symbols":
        result |= _index_records(repository, only, rebuild=rebuild, pending=pending)
    if only == "symbols" or (not only and repository.top):
        code = _index_symbols(repository, rebuild=rebuild)
        result |= code | {"problems": [*result["problems"], *code["problems"]]}
    if as_json:
        output.print_json(result)
        return
    if "records" in result:
        output.say(_records_summary(result))
    if "symbols" in result:
        output.say(f"Indexed {counted(result['symbols'], 'symbol')} in {counted(result['files'], 'file')} of code.")


def _index_symbols(repository: Repository, *, rebuild: bool) -> dict[str, Any]:
    from kb.cli.call_graph import warn
    from kb.index.symbols import open_symbols

    with open_symbols(repository, with_progress, rebuild=rebuild) as index:
        problems = index.problems()
        warn(problems)
        return {"files": len(index.files()), "symbols": index.count(), "problems": list(map(str, problems))}


def _index_records(repository: Repository, only: str | None, *, rebuild: bool, pending: bool) -> dict[str, Any]:
    from kb.index.embedders import chosen_embedder
    from kb.index.fresh import with_lexical
    from kb.index.scope import Scope
    from kb.index.upkeep import fill_vectors, rebuild_lexical
    from kb.store.store import Store

    scope = Scope(pending)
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
    return result


def _records_summary(result: dict[str, Any]) -> str:
    if not result["records"]:
        return "There are no reviewed records to index yet. `kb scan` and `kb review` make some."
    vectors = f", {result['embedded']:,} of them newly embedded with {result['model']}" if result["embedded"] else ""
    return f"Indexed {counted(result['records'], 'record')}{vectors}."
