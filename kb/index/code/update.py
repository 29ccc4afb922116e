"""Gives readers an index of code that is level with the working tree."""

from collections import Counter
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import TypeVar

import tantivy

from kb.base.errors import Unreadable
from kb.base.locks import taking_turns
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.base.text import decode_as_saved, unix_lines
from kb.index.code.bags import bag_of
from kb.index.code.chunks import Chunk, chunks_of
from kb.index.code.files import read_as_indexed
from kb.index.code.seeding import copy_closest
from kb.index.code.words import VOCABULARY, CodeIndex, CodeState
from kb.index.fresh import mending
from kb.index.lexical import STATE, open_if_sound
from kb.index.symbols import SymbolIndex
from kb.index.symbols.database import database_path
from kb.index.symbols.siblings import Siblings
from kb.index.symbols.worktree import require_top
from kb.index.terms import indexable, name_words
from kb.index.writing import commit, key_of, new_document, writer_for
from kb.records.types import Problem

T = TypeVar("T")

# Raise this when the passages, their words or their terms change.
_VERSION = 2


class CodeCache:
    def __init__(self, repository: Repository, symbols: SymbolIndex, progress: Progress) -> None:
        self.top, self.symbols, self._progress = require_top(repository), symbols, progress
        # Vectors are kept here, and are shared by all worktrees.
        self.cache_dir = repository.cache_dir / "code"
        # Passages follow the symbols, so there is one index for each worktree and each version of those.
        self._folder = self.cache_dir / f"words-{_VERSION}" / database_path(repository.cache_dir, self.top).stem
        self._siblings = Siblings(repository.cache_dir, self.top)

    def read(self, use: Callable[[CodeIndex], T]) -> T:
        return mending(self._current, self.rebuild, use)

    def as_it_is(self) -> CodeIndex | None:
        return open_if_sound(CodeIndex, self._folder)

    def rebuild(self) -> CodeIndex:
        with taking_turns(self._folder.with_suffix(".lock")):
            return self._update(None)

    def clear_away_gone(self) -> None:
        """Removes the indexes of worktrees that are no more."""
        self._siblings.clear_away(self._folder.parent)

    def _current(self) -> CodeIndex:
        index = self.as_it_is()
        if index and not index.outdated(self.symbols.files()):
            return index
        with taking_turns(self._folder.with_suffix(".lock")):
            index = self.as_it_is() or self._copied()
            return index if index and not index.outdated(self.symbols.files()) else self._update(index)

    def _copied(self) -> CodeIndex | None:
        copy_closest(self._siblings.counterparts(self._folder), self.symbols.files(), self._folder)
        self.clear_away_gone()
        return self.as_it_is()

    def _update(self, old: CodeIndex | None) -> CodeIndex:
        blobs = self.symbols.files()
        files = dict(old.state.files) if old else {}
        outdated = old.outdated(blobs) if old else set(blobs)
        vocabulary = Counter(old.vocabulary() if old else {})
        passages = old.state.passages if old else 0
        problems = []
        writer = writer_for(CodeIndex, self._folder, old)
        for path in outdated & files.keys():
            for chunk in old.chunks_in(path) if old else []:
                vocabulary.subtract(bag_of(chunk).keys())
                passages -= 1
            writer.delete_documents_by_term("labels", path)
            del files[path]
        for path in self._progress(sorted(outdated & blobs.keys()), "Indexing the words of code"):
            try:
                chunks = self._chunks(path, blobs[path])
            except Unreadable as error:
                problems.append(Problem(path, None, error.message))
                continue
            labels = [path, *map(str, PurePosixPath(path).parents)]
            for chunk in chunks:
                writer.add_document(_document(chunk, labels))
                vocabulary.update(bag_of(chunk).keys())
            files[path] = blobs[path]
            passages += len(chunks)
        commit(writer, {STATE: CodeState(files, passages, problems), VOCABULARY: dict(sorted((+vocabulary).items()))})
        return CodeIndex(self._folder)

    def _chunks(self, path: str, blob: str) -> list[Chunk]:
        text, _ = decode_as_saved(read_as_indexed(self.top, path, blob))
        return list(chunks_of(path, unix_lines(text.lstrip("\ufeff")), self.symbols.symbols_in(path)))


def _document(chunk: Chunk, labels: list[str]) -> tantivy.Document:
    path, name = chunk.symbol.path, chunk.symbol.name
    parts = name.split(".") if name else []
    endings = [".".join(parts[start:]) for start in range(len(parts))]
    names = [*endings, *map(name_words, endings)]
    key = key_of([path, name, chunk.namesakes])
    document = new_document(key, key, chunk, names, labels)
    for field, text in (("text", chunk.text), ("name", name), ("path", path)):
        document.add_text(field, indexable(text))
    return document
