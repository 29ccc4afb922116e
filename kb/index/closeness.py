"""How close two short texts are in meaning: by their vectors, or by their words where there is no model for that."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

from kb.base.memo import Memo
from kb.base.repository import Repository
from kb.base.user_settings import load_user_settings
from kb.index.claims import Claim
from kb.index.embedders import Embedder, Unavailable, chosen_embedder

_BY_WORDS = "Repeats were told by their words alone."


class Closeness:
    """`note` says so once it has had to go by words."""

    def __init__(self, repository: Repository, *, dry: bool = False) -> None:
        self.note: str | None = None
        self._repository = repository
        self._dry = dry

    def between(self, claim: Claim, others: Sequence[Claim]) -> list[float]:
        if others and self._embedder:
            try:
                return self._cosines(self._embedder, [claim.text, *(other.text for other in others)])
            except Unavailable as error:
                self._embedder, self.note = None, f"{_BY_WORDS} {error.message}"
        return [_shared(claim, other) for other in others]

    @cached_property
    def _embedder(self) -> Embedder | None:
        if self._dry and load_user_settings().embedding_url:
            self.note = f"{_BY_WORDS} A dry run sends nothing to the embedding endpoint."
        elif (embedder := chosen_embedder()).identity:
            return embedder
        else:
            self.note = f"{_BY_WORDS} `kb index` downloads the model that also knows a paraphrase."
        return None

    @cached_property
    def _memo(self) -> Memo[bytes]:
        model = _key(f"{self._embedder and self._embedder.identity}")
        return Memo(self._repository.cache_dir, f"claims-{model}", bytes, writable=not self._dry)

    def _cosines(self, embedder: Embedder, texts: list[str]) -> list[float]:
        import numpy as np

        keys = list(map(_key, texts))
        known = self._memo.recall(keys)
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            vectors = embedder.embed(list(missing.values()), patient=True).astype(np.float32)
            self._memo.keep(fresh := {key: vector.tobytes() for key, vector in zip(missing, vectors, strict=True)})
            known |= fresh
        rows = np.stack([np.frombuffer(known[key], np.float32) for key in keys])
        rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
        return [float(cosine) for cosine in rows[1:] @ rows[0]]


def _shared(one: Claim, other: Claim) -> float:
    terms = len(one.terms) + len(other.terms)
    return 1 - (len(one.lacking_in(other)) + len(other.lacking_in(one))) / terms if terms else 0.0


def _key(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:20]
