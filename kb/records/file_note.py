"""What kb has worked out about one file of code. It is cached, and is no part of the branch."""

from msgspec import Struct


class FileNote(Struct):
    summary: str
    layer: str
    tags: list[str]
    # Where the summary is from: comment, symbols or model.
    basis: str
    symbols: int = 0

    def __str__(self) -> str:
        facts = ", ".join([self.layer, *self.tags, *["by a model"] * (self.basis == "model")])
        return f"{self.summary} ({facts})".lstrip()
