"""How close each document is to a question in meaning, as far as the vectors at hand can tell."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kb.base.audience import note_missing_vectors
from kb.base.errors import KbError
from kb.base.progress import silently
from kb.base.text import counted
from kb.index.embedders import chosen_embedder
from kb.index.lexical import Lexical

if TYPE_CHECKING:
    from kb.index.vectors import Sidecar

# A search embeds this many documents on its way, and no more.
_HANDFUL = 3
_FILLED_BY = {"pending": "kb index --pending", "projects": "kb projects update", "team": "kb projects update"}
_WORDS_ALONE = "Searched by words alone."
NO_MODEL_YET = f"{_WORDS_ALONE} `kb index` adds vectors, which also find paraphrases."


class Meaning(NamedTuple):
    # By content key, nearest first.
    closeness: dict[int, float]
    note: str | None = None


def measure_meaning(cache_dir: Path, index: Lexical, question: str) -> Meaning:
    try:
        embedder = chosen_embedder()
        if embedder.identity is None:
            return Meaning({}, NO_MODEL_YET)
        from kb.index.vectors import Sidecar

        closeness, missing = _measure(Sidecar(cache_dir, embedder), index, question)
    except KbError as error:
        return Meaning({}, words_alone(error))
    if not missing:
        return Meaning(closeness)
    note_missing_vectors()
    command = _FILLED_BY.get(index.scope_name, "kb index")
    note = f"No vectors yet for {counted(missing, 'record')}, found by words alone. `{command}` adds them."
    return Meaning(closeness, note)


def words_alone(error: KbError) -> str:
    return " ".join([_WORDS_ALONE, error.message, *error.hints])


def _measure(sidecar: "Sidecar", index: Lexical, question: str) -> tuple[dict[int, float], int]:
    """Also tells how many documents have no vectors."""
    if (table := sidecar.saved_table(index)) is not None:
        return sidecar.closeness(table, question), 0
    missing = sidecar.missing(index.contents())
    if len(missing) <= _HANDFUL:
        sidecar.fill(index, missing, silently, patient=False)
        missing = []
    table = sidecar.gather_table(index)
    return {} if table is None else sidecar.closeness(table, question), len(missing)
