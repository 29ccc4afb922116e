"""Brings the caches up to date at a person's request, and counts what they hold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kb.base.progress import Progress
from kb.base.repository import Repository

if TYPE_CHECKING:
    from kb.index.code.update import CodeCache
    from kb.index.embedders import Embedder

CACHES = ("symbols", "lexical", "vectors")


@dataclass(frozen=True)
class Build:
    """Each step imports what it needs, so that the symbols alone are quick to build."""

    repository: Repository
    progress: Progress
    # Told a model's name before it is downloaded.
    on_download: Callable[[str], None]
    # One of CACHES, or None for all.
    only: str | None
    rebuild: bool

    def records(self, *, pending: bool) -> dict[str, Any]:
        if self.only == "symbols":
            return {}
        from kb.index.fresh import with_lexical
        from kb.index.scope import Scope
        from kb.index.upkeep import fill_vectors, rebuild_lexical
        from kb.store.store import Store

        scope = Scope(pending)
        result: dict[str, Any] = {"records": 0, "embedded": 0, "embedding_model": None, "problems": []}
        if Store(self.repository).tip:
            if self._rebuilds("lexical"):
                rebuild_lexical(self.repository, scope, self.progress)
            result |= with_lexical(
                self.repository,
                scope,
                self.progress,
                lambda index: {"records": len(index.manifest()), "problems": index.state.problems},
            )
        if result["records"] and self.only != "lexical":
            embedder = self._embedder()
            embedded = fill_vectors(self.repository, scope, embedder, self.progress, rebuild=self.rebuild)
            result |= {"embedded": embedded, "embedding_model": embedder.name}
        return result

    def code(self) -> dict[str, Any]:
        """A bare repository has no code, which is an error only if nothing else was asked for."""
        if self.only != "symbols" and not self.repository.top:
            return {}
        from kb.index.symbols import clear_away_gone, open_symbols

        with open_symbols(self.repository, self.progress, rebuild=self._rebuilds("symbols")) as index:
            result = {"files": len(index.files()), "symbols": index.count(), "problems": index.problems()}
            clear_away_gone(self.repository)
            if self.only == "symbols" or not result["files"]:
                return result
            from kb.index.code.update import CodeCache

            cache = CodeCache(self.repository, index, self.progress)
            if self._rebuilds("lexical"):
                cache.rebuild()
            result["code_passages"] = cache.read(lambda words: words.state.passages)
            cache.clear_away_gone()
            return result if self.only == "lexical" else result | self._embed_code(cache)

    def _embed_code(self, cache: "CodeCache") -> dict[str, Any]:
        from kb.index.code.upkeep import fill_code_vectors

        embedder = self._embedder()
        embedded = fill_code_vectors(cache, embedder, self.progress, rebuild=self.rebuild)
        return {"code_words_embedded": embedded, "embedding_model": embedder.name}

    def _embedder(self) -> "Embedder":
        from kb.index.embedders import chosen_embedder

        embedder = chosen_embedder()
        if embedder.identity is None:
            self.on_download(embedder.name)
        return embedder

    def _rebuilds(self, cache: str) -> bool:
        return self.rebuild and self.only in (None, cache)
