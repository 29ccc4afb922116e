"""How close each document is to a question in meaning, as far as the vectors at hand can tell."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from kb.base.errors import KbError
from kb.base.progress import silently
from kb.base.text import counted
from kb.index.embedders import Embedder, chosen_embedder
from kb.index.lexical import Lexical, Stored, WordIndex

if TYPE_CHECKING:
    from kb.index.vectors import Sidecar

T = TypeVar("T")

# A search embeds this many documents on its way, and no more.
_HANDFUL = 3
_FILLED_BY = {"pending": "kb index --pending", "projects": "kb projects update", "team": "kb projects update"}
_WORDS_ALONE = "Searched by words alone."


class Meaning(NamedTuple):
    # By content key, nearest first.
    closeness: dict[int, float]
    note: str | None = None


def measure_meaning(cache_dir: Path, index: Lexical, question: str) -> Meaning:
    def sidecar(embedder: Embedder) -> "Sidecar[Stored]":
        from kb.index.vectors import record_sidecar

        return record_sidecar(cache_dir, embedder)

    command = _FILLED_BY.get(index.scope_name, "kb index")
    return measure_with(sidecar, index, question, noun="record", command=command)


def measure_with(
    sidecar_of: Callable[[Embedder], "Sidecar[T]"], index: WordIndex[T, Any], question: str, *, noun: str, command: str
) -> Meaning:
    """The note calls a document `noun`, and names the `command` that adds what is missing."""
    try:
        embedder = chosen_embedder()
        if embedder.identity is None:
            return Meaning({}, f"{_WORDS_ALONE} `kb index` adds vectors, which also find paraphrases.")
        closeness, missing = _measure(sidecar_of(embedder), index, question)
    except KbError as error:
        return Meaning({}, " ".join([_WORDS_ALONE, error.message, *error.hints]))
    note = f"No vectors yet for {counted(missing, noun)}, found by words alone. `{command}` adds them."
    return Meaning(closeness, note if missing else None)


def _measure(sidecar: "Sidecar[T]", index: WordIndex[T, Any], question: str) -> tuple[dict[int, float], int]:
    """Also tells how many documents have no vectors."""
    if (table := sidecar.saved_table(index)) is not None:
        return sidecar.closeness(table, question), 0
    missing = sidecar.missing(index.contents())
    if len(missing) <= _HANDFUL:
        sidecar.fill(index, missing, silently, patient=False)
        missing = []
    table = sidecar.gather_table(index)
    return {} if table is None else sidecar.closeness(table, question), len(missing)
