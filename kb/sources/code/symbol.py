"""A class or a function, as people see it."""

from typing import NamedTuple


class Symbol(NamedTuple):
    path: str
    # Dotted inside the file, such as `Cart.total`. Overloads share one.
    name: str
    # function, method, class, or the language's own word for a class, such as interface.
    kind: str
    line: int
    end_line: int
    signature: str
    docstring: str
