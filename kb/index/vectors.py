"""The embedding sidecar: vectors for each record's content, kept apart for each model."""

import hashlib
import io
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kb.base.files import remove, replace_cache
from kb.base.memo import Memo
from kb.base.progress import Progress
from kb.index.embedders import Embedder
from kb.index.embedders.embedder import Vectors, changed_size, unit_length
from kb.index.lexical import Lexical, Stored
from kb.index.passages import passages, plain

# Raise this when the texts that are embedded change.
VERSION = 1
# A document says early what it is about. Its later details are still found by their words.
_MOST_PASSAGES = 16
_TEXTS_PER_REQUEST = 64
_LONGEST_TEXT = 2000

# One row for each text: the key of the content that it belongs to, and its vector.
Table = NDArray[Any]


class Sidecar:
    def __init__(self, cache_dir: Path, embedder: Embedder) -> None:
        self._embedder = embedder
        self._model = hashlib.sha256(f"{VERSION} {embedder.identity}".encode()).hexdigest()[:16]
        self._tables = cache_dir / "vectors"
        self._memo = Memo(cache_dir, f"vectors-{self._model}", list[bytes])

    def missing(self, contents: Iterable[int]) -> list[int]:
        keys = {str(content): content for content in contents}
        known = self._memo.recall(keys)
        return [content for key, content in keys.items() if key not in known]

    def fill(self, index: Lexical, contents: Collection[int], progress: Progress, *, patient: bool) -> None:
        """Each batch is kept as soon as it is made, so an interrupted run loses little."""
        batch: dict[int, list[str]] = {}
        for content in progress(contents, "Embedding records"):
            batch[content] = texts_of(index.with_content(content))
            if sum(map(len, batch.values())) >= _TEXTS_PER_REQUEST:
                self._embed(batch, patient)
                batch = {}
        if batch:
            self._embed(batch, patient)

    def complete(self, index: Lexical, progress: Progress) -> int:
        """Embeds all that is missing, and saves the table. Returns how many records that took."""
        missing = self.missing(index.contents())
        self.fill(index, missing, progress, patient=True)
        if self.saved_table(index) is None:
            self.gather_table(index)
        return len(missing)

    def forget(self) -> None:
        self._memo.forget()
        for path in self._tables.glob("*.npy"):
            remove(path)

    def saved_table(self, index: Lexical) -> Table | None:
        """All vectors of this very state in one mapped file, so that a search need not gather them."""
        try:
            status = (path := self._table_path(index)).stat()
            return _mapped(path, (status.st_ino, status.st_size, status.st_mtime_ns))
        except (OSError, ValueError, EOFError):
            return None

    def gather_table(self, index: Lexical) -> Table | None:
        """Whatever vectors there are. The table is saved if none is missing."""
        contents = sorted(set(index.contents()))
        known = self._memo.recall(list(map(str, contents)))
        rows = [row for vectors in known.values() for row in vectors]
        if not rows:
            return None
        if len(sizes := set(map(len, rows))) > 1:
            raise changed_size()
        size = sizes.pop() // 2
        table = np.empty(len(rows), dtype=[("content", "<i8"), ("vector", "<f4", size)])
        table["content"] = np.repeat(list(map(int, known)), list(map(len, known.values())))
        table["vector"] = np.frombuffer(b"".join(rows), "<f2").reshape(-1, size)
        if len(known) == len(contents):
            self._save(index, table)
        return table

    def closeness(self, table: Table, question: str) -> dict[int, float]:
        """Nearest first, each content with the mean cosine of its two nearest texts: one may be a passing remark."""
        (asked,) = unit_length(self._embedder.embed([question[:_LONGEST_TEXT]], patient=False))
        if asked.shape != table["vector"].shape[1:]:
            raise changed_size()
        cosines, owners = _products(table["vector"], asked), np.ascontiguousarray(table["content"])
        starts = np.flatnonzero(np.r_[True, owners[1:] != owners[:-1]])
        counts = np.diff(np.r_[starts, len(owners)])
        best = np.maximum.reduceat(cosines, starts)
        second = np.maximum.reduceat(np.where(cosines == np.repeat(best, counts), -1, cosines), starts)
        means = (best + np.where(second == -1, best, second)) / 2
        order = np.argsort(-means, kind="stable")
        return dict(zip(owners[starts[order]].tolist(), means[order].tolist(), strict=True))

    def _embed(self, batch: dict[int, list[str]], patient: bool) -> None:
        vectors = unit_length(
            self._embedder.embed([text for texts in batch.values() for text in texts], patient=patient)
        )
        rows = (row.astype("<f2").tobytes() for row in vectors)
        self._memo.keep({str(content): list(islice(rows, len(texts))) for content, texts in batch.items()})

    def _table_path(self, index: Lexical) -> Path:
        return self._tables / f"{index.scope_name}-{self._model}-{index.state.digest}.npy"

    def _save(self, index: Lexical, table: Table) -> None:
        """Windows lets nobody remove or replace a table that a server has mapped. A later save clears it away."""
        for outdated in self._tables.glob(f"{index.scope_name}-*.npy"):
            with suppress(PermissionError):
                remove(outdated)
        np.save(data := io.BytesIO(), table)
        with suppress(PermissionError):
            replace_cache(self._table_path(index), data.getvalue())


def texts_of(stored: Stored) -> list[str]:
    """The title with the decision, the title with the reasons, and the opening passages of the source."""
    decision, _, reasons = f"\n{stored.body}".partition("\n## ")
    parts = [decision, reasons.partition("\n")[2].partition("\n## ")[0]]
    cards = [plain(f"{stored.summary.title}. {part}")[:_LONGEST_TEXT] for part in parts]
    return list(dict.fromkeys([*cards, *islice(passages(stored.text or stored.body), _MOST_PASSAGES)]))


@lru_cache(maxsize=2)
def _mapped(path: Path, stamp: tuple[int, ...]) -> Table:
    """A server keeps the mapping while the file stays the same, since touching its pages anew is slow."""
    table: Table = np.asarray(np.load(path, mmap_mode="r"))
    return table


def _products(vectors: Vectors, asked: Vectors) -> Vectors:
    """On two cores, but not with `@`, whose threads go on spinning afterwards and slow the rest of the search."""
    half = len(vectors) // 2
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(np.vecdot, vectors[:half], asked)
        second = np.vecdot(vectors[half:], asked)
        return np.concatenate([first.result(), second])
