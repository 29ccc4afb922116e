"""Vectors for the items, where an embedding model is installed."""

from collections.abc import Sequence

import numpy as np

from kb.base.memo import Memo
from kb.base.user_settings import load_user_settings
from kb.index.embedders import Unavailable, chosen_embedder
from kb.index.embedders.embedder import Vectors
from kb.portfolio.folder import portfolio_cache
from kb.records.ids import origin_digest

_STRONGEST = 12


def unit_vectors(texts: Sequence[str], *, dry: bool) -> Vectors:
    """Raises `Unavailable`. Only a text that was not seen before is embedded."""
    if dry and load_user_settings().embedding_url:
        raise Unavailable("A dry run sends nothing to the embedding endpoint.")
    if not (identity := (embedder := chosen_embedder()).identity):
        raise Unavailable("`kb index` downloads the model that also knows a paraphrase.")
    memo = Memo(portfolio_cache(), f"vectors-{origin_digest(identity, 20)}", bytes, writable=not dry)
    known = memo.recall(texts)
    if missing := sorted(set(texts) - known.keys()):
        rows = embedder.embed(missing, patient=True).astype(np.float32)
        memo.keep(fresh := {text: row.tobytes() for text, row in zip(missing, rows, strict=True)})
        known |= fresh
    rows = np.stack([np.frombuffer(known[text], np.float32) for text in texts])
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9), np.float32)


def strongest_axes(vector: Vectors) -> list[tuple[int, bool]]:
    """Close vectors very likely share one of these, so they can be looked up like words."""
    return [(int(axis), bool(vector[axis] > 0)) for axis in np.argsort(-np.abs(vector), kind="stable")[:_STRONGEST]]
