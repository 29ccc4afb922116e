"""Fills the vectors of code on request, and tells how fresh they and the words are."""

from typing import NamedTuple

from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.index.code.cards import card_of
from kb.index.code.chunks import Chunk
from kb.index.code.update import CodeCache
from kb.index.code.words import CodeIndex
from kb.index.embedders import Embedder
from kb.index.symbols import open_symbols
from kb.index.upkeep import Freshness, freshness_of
from kb.index.vectors import Sidecar


class Filled(NamedTuple):
    embedded: int
    left: int


def code_sidecar(cache: CodeCache, embedder: Embedder) -> Sidecar[Chunk]:
    # Each edit would outdate a saved table, and writing it again costs more than gathering it.
    return Sidecar(cache.cache_dir, embedder, lambda chunk: [card_of(chunk)], "Embedding code", saves_table=False)


def fill_code_vectors(
    cache: CodeCache, embedder: Embedder, progress: Progress, *, most: int | None, rebuild: bool
) -> Filled:
    embedder.install()
    sidecar = code_sidecar(cache, embedder)
    if rebuild:
        sidecar.forget()

    def fill(index: CodeIndex) -> Filled:
        missing = sidecar.missing(index.contents())
        chosen = missing[:most]
        sidecar.fill(index, chosen, progress, patient=True)
        return Filled(len(chosen), len(missing) - len(chosen))

    return cache.read(fill)


def code_freshness(repository: Repository, embedder: Embedder) -> dict[str, Freshness]:
    """It builds nothing. Once there is an index, the symbols are updated, as only they tell which files count."""
    if repository.top is None:
        return {}
    with open_symbols(repository) as symbols:
        cache = CodeCache(repository, symbols, silently)
        if (index := cache.as_it_is()) is None:
            return {"code": Freshness("missing", 0)}
        words = freshness_of(len(index.outdated(symbols.files())), exists=True)
    contents = set(index.contents())
    missing = len(code_sidecar(cache, embedder).missing(contents) if embedder.identity else contents)
    return {"code": words, "code_vectors": freshness_of(missing, exists=missing < len(contents) or not contents)}
