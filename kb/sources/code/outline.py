"""All that one file says by itself. What its names refer to is settled later, with the other files at hand."""

from typing import Literal

from msgspec import Struct

from kb.sources.code.expressions import Expression
from kb.sources.code.symbol import Symbol

ReferenceKind = Literal["call", "import", "inherit"]
# By `scopes.slot`. A name with no expression is declared, and so hides others, but its value is unknown.
Bindings = dict[str, list[Expression]]


class Reference(Struct, array_like=True, gc=False):
    kind: ReferenceKind
    # The dotted name of the symbol that refers.
    source: str
    line: int
    # The last name of what is referred to, or the module as written.
    name: str
    target: Expression | None


class Outline(Struct):
    symbols: list[Symbol]
    references: list[Reference]
    bindings: Bindings
    # The package or namespace that the file declares.
    package: str = ""
    # Of the first syntax error. The code around it is still outlined.
    error_line: int | None = None
