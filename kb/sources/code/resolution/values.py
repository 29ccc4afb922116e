"""What an expression may turn out to be."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

from kb.sources.code.expressions import Collection

# A variable that may be more things than this says little about any one call.
_MOST_VALUES = 24


class Definition(Struct, frozen=True, gc=False):
    """A class or a function itself."""

    path: str
    scope: str


class Object(Struct, frozen=True, gc=False):
    of: Definition
    # Seen through `super`, so the class's own members are passed over.
    inherited_only: bool = False


class Module(Struct, frozen=True, gc=False):
    key: str


class Container(Struct, frozen=True, gc=False):
    path: str
    contents: Collection
    # The contents are types, and the container holds objects of them.
    declared: bool = False


Value: TypeAlias = Definition | Object | Module | Container
Values: TypeAlias = tuple[Value, ...]


def united(groups: Iterable[Values]) -> Values:
    values = tuple({value: None for group in groups for value in group})
    return values if len(values) <= _MOST_VALUES else ()
