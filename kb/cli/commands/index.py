from typing import TYPE_CHECKING, Any

import click

from kb.base.repository import Repository
from kb.base.text import counted
from kb.cli import options, output
from kb.cli.progress import with_progress

if TYPE_CHECKING:
    from kb.index.code.update import CodeCache
    from kb.index.embedders import Embedder

_CACHES = ("symbols", "lexical", "vectors")
# About half a minute's work for the default model.
_CODE_PASSAGES_PER_RUN = 2000


@click.command("index")
@click.option("--only", type=options.choice(_CACHES), help="Leave the other caches as they are.")
@click.option("--rebuild", is_flag=True, help="Start again from the files.")
@click.option("--pending", is_flag=True, help="Also cover records that are not reviewed yet.")
@click.option(
    "--all-code", is_flag=True, help=f"Embed all the code, not just {_CODE_PASSAGES_PER_RUN:,} passages more."
)
@options.json_option
def command(only: str | None, rebuild: bool, pending: bool, all_code: bool, as_json: bool) -> None:
    """Add vectors, so that search finds paraphrases.

    The first run downloads a small model (23 MB). The indexes of words and of symbols are brought up to date too, but
    need no such step: each command that reads them does that.
    """
    repository = options.repository()
    result: dict[str, Any] = {"problems": []}
    if only != "symbols":
        result |= _index_records(repository, only, rebuild=rebuild, pending=pending)
    if only == "symbols" or repository.top:
        code = _index_code(repository, only, rebuild=rebuild, all_code=all_code)
        result |= code | {"problems": [*result["problems"], *code["problems"]]}
    if as_json:
        output.print_json(result)
        return
    if "records" in result:
        output.say(_records_summary(result))
    if "symbols" in result:
        output.say(f"Indexed {counted(result['symbols'], 'symbol')} in {counted(result['files'], 'file')} of code.")
    if "code_embedded" in result:
        output.say(_code_summary(result["code_embedded"], result["code_left"]))


def _index_code(repository: Repository, only: str | None, *, rebuild: bool, all_code: bool) -> dict[str, Any]:
    from kb.cli.call_graph import problems_as_json, warn
    from kb.index.symbols import open_symbols

    with open_symbols(repository, with_progress, rebuild=rebuild and only in (None, "symbols")) as index:
        problems = index.problems()
        warn(problems)
        result = {"files": len(index.files()), "symbols": index.count(), "problems": problems_as_json(problems)}
        if only == "symbols" or not result["files"]:
            return result
        from kb.index.code.update import CodeCache

        cache = CodeCache(repository, index, with_progress)
        if rebuild and only != "vectors":
            cache.rebuild()
        result["code_passages"] = cache.read(lambda words: len(words.contents()))
        return result if only == "lexical" else result | _embed_code(cache, rebuild=rebuild, all_code=all_code)


def _embed_code(cache: "CodeCache", *, rebuild: bool, all_code: bool) -> dict[str, Any]:
    from kb.index.code.upkeep import fill_code_vectors

    embedder, most = _announced_embedder(), None if all_code else _CODE_PASSAGES_PER_RUN
    embedded, left = fill_code_vectors(cache, embedder, with_progress, most=most, rebuild=rebuild)
    return {"code_embedded": embedded, "code_left": left, "model": embedder.name}


def _announced_embedder() -> "Embedder":
    from kb.index.embedders import chosen_embedder

    embedder = chosen_embedder()
    if embedder.identity is None:
        output.note(f"Fetching the model {embedder.name}, once.")
    return embedder


def _code_summary(embedded: int, left: int) -> str:
    if left:
        return (
            f"Embedded {counted(embedded, 'passage')} of code, with {left:,} to go. `kb index --all-code` adds those."
        )
    return f"All the code has vectors, {embedded:,} of them new."


def _index_records(repository: Repository, only: str | None, *, rebuild: bool, pending: bool) -> dict[str, Any]:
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
        embedder = _announced_embedder()
        embedded = fill_vectors(repository, scope, embedder, with_progress, rebuild=rebuild)
        result |= {"embedded": embedded, "model": embedder.name}
    return result


def _records_summary(result: dict[str, Any]) -> str:
    if not result["records"]:
        return "There are no reviewed records to index yet. `kb scan` and `kb review` make some."
    vectors = f", {result['embedded']:,} of them newly embedded with {result['model']}" if result["embedded"] else ""
    return f"Indexed {counted(result['records'], 'record')}{vectors}."
