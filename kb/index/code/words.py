"""The index of the words in one working tree's code, for reading."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from msgspec import Struct
from tantivy import Occur, Query

from kb.index.code.chunks import Chunk
from kb.index.lexical import STATE, Match, WordIndex
from kb.index.terms import phrase_terms
from kb.records.types import Problem

# The folders to search, from the top. "." is all of them.
Folders = Sequence[str]

VOCABULARY = "kb:vocabulary"


class CodeState(Struct):
    # The blob id of each path.
    files: dict[str, str]
    passages: int
    # Of the files that the next update must try again.
    problems: list[Problem]


class CodeIndex(WordIndex[Chunk, Folders]):
    document_type = Chunk
    field_weights: ClassVar = {"text": 1.0, "name": 1.0, "path": 0.3}

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.state = self._own_document(STATE, CodeState)

    def vocabulary(self) -> dict[str, int]:
        """How many passages have each word, in the order of the alphabet."""
        return self._own_document(VOCABULARY, dict[str, int])

    def chunks_in(self, path: str) -> list[Chunk]:
        return [self.stored(match.address) for match in self._search([], [path])]

    def with_any_of(self, groups: Sequence[Mapping[str, float]], folders: Folders, limit: int) -> list[Match]:
        """The best by BM25, where each group of weighted words counts once, for its best."""

        def best_of(words: Mapping[str, float]) -> Query:
            each = [Query.boost_query(self._any_term(phrase_terms(word)), weight) for word, weight in words.items()]
            return Query.disjunction_max_query(each)

        wanted = Query.boolean_query([(Occur.Should, best_of(words)) for words in groups if words])
        return self._search([(Occur.Must, wanted)], folders, limit)

    def outdated(self, files: dict[str, str]) -> set[str]:
        """The paths that are new, changed or gone, given each present file's blob id."""
        return {path for path, _ in self.state.files.items() ^ files.items()}

    def _conditions(self, filters: Folders) -> list[Query]:
        return [self._any_of("labels", filters)]
