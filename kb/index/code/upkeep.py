"""Fills the vectors of code on request, and tells how fresh they and the words are."""

from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.index.code.update import CodeCache
from kb.index.code.word_vectors import WordVectors
from kb.index.code.words import CodeIndex
from kb.index.embedders import Embedder
from kb.index.lexical import Damaged
from kb.index.symbols import open_symbols
from kb.index.upkeep import Freshness, freshness_of


def fill_code_vectors(cache: CodeCache, embedder: Embedder, progress: Progress, *, rebuild: bool) -> int:
    """Returns how many words were embedded."""
    embedder.install()
    vectors = WordVectors(cache.cache_dir, embedder)
    if rebuild:
        vectors.forget()
    missing = vectors.missing(cache.read(CodeIndex.vocabulary))
    vectors.fill(missing, progress, patient=True)
    return len(missing)


def code_freshness(repository: Repository, embedder: Embedder) -> dict[str, Freshness]:
    """It builds nothing. Once there is an index, the symbols are updated, as only they tell which files count."""
    if repository.top is None:
        return {}
    with open_symbols(repository) as symbols:
        cache = CodeCache(repository, symbols, silently)
        if (index := cache.as_it_is()) is None:
            return {"code": Freshness("missing", 0)}
        words = freshness_of(len(index.outdated(symbols.files())), exists=True)
    try:
        vocabulary = index.vocabulary()
    except (Damaged, ValueError):
        return {"code": Freshness("missing", 0)}
    missing = len(WordVectors(cache.cache_dir, embedder).missing(vocabulary) if embedder.identity else vocabulary)
    return {"code": words, "code_vectors": freshness_of(missing, exists=missing < len(vocabulary) or not vocabulary)}
