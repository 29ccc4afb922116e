"""The index of the words in one working tree's code, for reading."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from msgspec import Struct
from tantivy import Query

from kb.index.code.chunks import Chunk
from kb.index.lexical import STATE, WordIndex
from kb.records.types import Problem

# The folders to search, from the top. "." is all of them.
Folders = Sequence[str]


class IndexedFile(Struct, array_like=True):
    blob: str
    # The key of each passage's content, with its precedence.
    contents: list[tuple[int, int]]


class CodeState(Struct):
    files: dict[str, IndexedFile]
    digest: str
    # Of the files that the next update must try again.
    problems: list[Problem]


class CodeIndex(WordIndex[Chunk, Folders]):
    document_type = Chunk
    field_weights: ClassVar = {"text": 1.0, "name": 1.0, "path": 0.3}

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.state = self._own_document(STATE, CodeState)
        self.digest = self.state.digest

    def contents(self) -> list[int]:
        """The most important first."""
        entries = [entry for file in self.state.files.values() for entry in file.contents]
        return [content for content, _ in sorted(entries, key=lambda entry: entry[1])]

    def outdated(self, files: dict[str, str]) -> set[str]:
        """The paths that are new, changed or gone, given each present file's blob id."""
        held = {path: file.blob for path, file in self.state.files.items()}
        return {path for path, _ in held.items() ^ files.items()}

    def _conditions(self, filters: Folders) -> list[Query]:
        return [self._any_of("labels", filters)]
