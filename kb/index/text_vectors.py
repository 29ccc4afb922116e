"""The vectors of short texts, each embedded once, for comparing texts that are in no index."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kb.base.memo import Memo
from kb.base.user_settings import load_user_settings
from kb.index.embedders import Unavailable, chosen_embedder
from kb.index.embedders.embedder import Vectors


class TextVectors:
    """Making one, and using it, raises `Unavailable` where there is no model to ask."""

    def __init__(self, cache_dir: Path, *, dry: bool) -> None:
        if dry and load_user_settings().embedding_url:
            raise Unavailable("A dry run sends nothing to the embedding endpoint.")
        self._embedder = chosen_embedder()
        if not (identity := self._embedder.identity):
            raise Unavailable("`kb index` downloads the model that also knows a paraphrase.")
        self._memo = Memo(cache_dir, f"texts-{_key(identity)}", bytes, writable=not dry)

    def of(self, texts: Sequence[str]) -> Vectors:
        """One row for each text. Each has length 1, so that the product of two is their cosine."""
        keys = list(map(_key, texts))
        known = self._memo.recall(keys)
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            vectors = self._embedder.embed(list(missing.values()), patient=True).astype(np.float32)
            fresh = {key: vector.tobytes() for key, vector in zip(missing, vectors, strict=True)}
            self._memo.keep(fresh)
            known |= fresh
        rows = np.stack([np.frombuffer(known[key], np.float32) for key in keys])
        return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9), np.float32)


def _key(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:20]
