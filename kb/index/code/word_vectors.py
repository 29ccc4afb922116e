"""One model's vector for each word of the code, in a file that all worktrees share."""

import hashlib
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from kb.base.files import remove, replace_cache
from kb.base.locks import taking_turns
from kb.base.progress import Progress
from kb.index.embedders import Embedder
from kb.index.embedders.embedder import Vectors, changed_size, unit_length

# Raise this when the file, or the way that a word is embedded, changes.
_VERSION = 1
_WORDS_PER_STEP = 4096
# A byte for each number. That moves a cosine by about 0.002.
_SCALE = 127


class _Saved(msgspec.Struct, array_like=True):
    words: list[str]
    rows: memoryview


class WordVectors:
    def __init__(self, cache_dir: Path, embedder: Embedder) -> None:
        self._embedder = embedder
        model = hashlib.sha256(f"{_VERSION} {embedder.identity}".encode()).hexdigest()[:16]
        self._path = cache_dir / f"word-vectors-{model}"
        self._load()

    def __contains__(self, word: str) -> bool:
        return word in self._places

    def missing(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if word not in self._places]

    def of(self, words: Sequence[str]) -> Vectors:
        return np.multiply(self._rows[[self._places[word] for word in words]], 1 / _SCALE, dtype=np.float32)

    def fill(self, words: Iterable[str], progress: Progress, *, patient: bool) -> None:
        """Each step is kept as soon as it is made, so an interrupted run loses little."""
        step: list[str] = []
        for word in progress(sorted(words), "Embedding the words of code"):
            step.append(word)
            if len(step) == _WORDS_PER_STEP:
                self._add(step, patient)
                step = []
        if step:
            self._add(step, patient)

    def forget(self) -> None:
        remove(self._path)
        self._load()

    def _add(self, words: list[str], patient: bool) -> None:
        vectors = unit_length(self._embedder.embed_words(words, patient=patient))
        rows = np.rint(vectors * _SCALE).astype(np.int8)
        with taking_turns(self._path.with_suffix(".lock")):
            # Another process may have added words meanwhile.
            self._load()
            if self._places and rows.shape[1] != self._rows.shape[1]:
                raise changed_size()
            new = [place for place, word in enumerate(words) if word not in self._places]
            kept = [*self._places, *(words[place] for place in new)]
            rows = np.concatenate([self._rows, rows[new]]) if self._places else rows
            data = msgspec.msgpack.encode(_Saved(kept, rows.data))
            replace_cache(self._path, zlib.crc32(data).to_bytes(4) + data)
        self._hold(kept, rows)

    def _load(self) -> None:
        """A damaged file counts as none."""
        try:
            data = memoryview(self._path.read_bytes())
        except (FileNotFoundError, IsADirectoryError):
            data = memoryview(b"")
        if len(data) > 4 and data[:4] == zlib.crc32(data[4:]).to_bytes(4):
            saved = msgspec.msgpack.decode(data[4:], type=_Saved)
            self._hold(saved.words, np.frombuffer(saved.rows, np.int8).reshape(len(saved.words), -1))
        else:
            self._hold([], np.empty((0, 0), np.int8))

    def _hold(self, words: list[str], rows: NDArray[np.int8]) -> None:
        self._places, self._rows = dict(zip(words, range(len(words)), strict=True)), rows
