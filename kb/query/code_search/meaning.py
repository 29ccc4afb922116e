"""Gets ready to judge code by its meaning, as far as the vectors at hand allow, and says what is missing."""

from pathlib import Path

from kb.base.audience import note_missing_vectors
from kb.base.errors import KbError
from kb.base.progress import silently
from kb.base.text import counted
from kb.index.code.word_vectors import WordVectors
from kb.index.code.words import CodeIndex
from kb.index.embedders import chosen_embedder
from kb.query.code_search.likeness import Likeness
from kb.query.meaning import NO_MODEL_YET, words_alone

# A search embeds this many new words on its way, and no more. They cost what a few passages would.
_HANDFUL = 64


def likeness_to(question: str, index: CodeIndex, cache_dir: Path, command: str) -> tuple[Likeness | None, str | None]:
    """The note names the `command` that adds what is missing."""
    try:
        embedder = chosen_embedder()
        if embedder.identity is None:
            return None, NO_MODEL_YET
        vocabulary, vectors = index.vocabulary(), WordVectors(cache_dir, embedder)
        missing = vectors.missing(vocabulary)
        if len(missing) <= _HANDFUL:
            vectors.fill(missing, silently, patient=False)
            missing = []
        likeness = None
        # A few vectors say little about where the rest lie.
        if 2 * len(missing) < len(vocabulary):
            likeness = Likeness(question, embedder, vectors, vocabulary, index.state.passages)
    except KbError as error:
        return None, words_alone(error)
    if not missing:
        return likeness, None
    note_missing_vectors()
    amount = counted(len(missing), "word")
    return likeness, f"No vectors yet for {amount} of code, matched by spelling alone. `{command}` adds them."
