"""What the sidecar needs from a model."""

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
