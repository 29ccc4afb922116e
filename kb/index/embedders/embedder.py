"""What the indexes need from a model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from kb.base.errors import KbError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"


class Unavailable(KbError):
    """The model cannot give vectors just now."""


class Embedder(Protocol):
    name: str

    @property
    def identity(self) -> str | None:
        """Differs for any two models whose vectors cannot be compared. None until the model is installed."""

    def install(self) -> None:
        """Downloads whatever is needed. Only `kb index` and `kb watch` do that, never a reader."""

    def embed(self, texts: Sequence[str], *, patient: bool) -> Vectors:
        """One row for each text. Unless `patient`, somebody is waiting for an answer, so failure must be quick."""

    def embed_words(self, words: Sequence[str], *, patient: bool) -> Vectors:
        """The same for any number of single words, in the same space."""


def unit_length(vectors: Vectors) -> Vectors:
    import numpy as np

    scaled: Vectors = vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors))[..., None], 1e-12)
    return scaled


def changed_size() -> Unavailable:
    return Unavailable("The model now gives vectors of another size.", "Run `kb index --rebuild --only vectors`.")
