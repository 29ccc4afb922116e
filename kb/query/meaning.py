"""How close each record is to a question in meaning, as far as the vectors at hand can tell."""

from typing import NamedTuple

from kb.base.errors import KbError
from kb.base.progress import silently
from kb.base.repository import Repository
from kb.base.text import counted
from kb.index.embedders import Embedder, chosen_embedder
from kb.index.lexical import Lexical

# A search embeds this many records on its way, and no more.
_HANDFUL = 3
_WORDS_ALONE = "Searched by words alone."


class Meaning(NamedTuple):
    # By content key.
    closeness: dict[int, float]
    note: str | None = None


def measure_meaning(repository: Repository, index: Lexical, question: str) -> Meaning:
    try:
        embedder = chosen_embedder()
        if embedder.identity is None:
            return Meaning({}, f"{_WORDS_ALONE} `kb index` adds vectors, which also find paraphrases.")
        return _measure(repository, embedder, index, question)
    except KbError as error:
        return Meaning({}, " ".join([_WORDS_ALONE, error.message, *error.hints]))


def _measure(repository: Repository, embedder: Embedder, index: Lexical, question: str) -> Meaning:
    from kb.index.vectors import Sidecar

    sidecar = Sidecar(repository.cache_dir, embedder)
    if (table := sidecar.saved_table(index)) is not None:
        return Meaning(sidecar.closeness(table, question))
    missing = sidecar.missing(index.manifest().values())
    if len(missing) <= _HANDFUL:
        sidecar.fill(index, missing, silently, patient=False)
        missing = []
    table = sidecar.gather_table(index)
    command = "kb index --pending" if index.scope_name == "pending" else "kb index"
    note = f"No vectors yet for {counted(len(missing), 'record')}, found by words alone. `{command}` adds them."
    return Meaning({} if table is None else sidecar.closeness(table, question), note if missing else None)
