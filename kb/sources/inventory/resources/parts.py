"""What infrastructure code declares, before the wiring is folded away."""

from typing import NamedTuple

from msgspec import Struct


class Reference(Struct, array_like=True):
    # The attribute that holds it.
    key: str
    target: str
    quote: str


class Part(Struct, array_like=True):
    address: str
    # None for what only passes values on, such as a variable.
    technology: str | None
    quote: str
    references: list[Reference]


class Placed(NamedTuple):
    """A part whose address and targets are unique in the repository. Several may share an address."""

    path: str
    part: Part


def in_file(path: str, part: Part) -> Placed:
    """For a part whose address is known only inside its file."""
    stem = path.rpartition(".")[0]
    references = [Reference(each.key, f"{stem}/{each.target}", each.quote) for each in part.references]
    return Placed(path, Part(f"{stem}/{part.address}", part.technology, part.quote, references))
