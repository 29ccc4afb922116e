"""What an expression may turn out to be."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from msgspec import Struct

from kb.sources.code import scopes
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


class CollectionMethod(Struct, frozen=True, gc=False):
    """A method of a standard collection, such as `get`."""

    result: "Values"


Value: TypeAlias = Definition | Object | Module | Container | CollectionMethod
Values: TypeAlias = tuple[Value, ...]


def united(groups: Sequence[Values]) -> Values:
    if len(groups) < 2:
        return groups[0] if groups else ()
    values = tuple({value: None for group in groups for value in group})
    # A file may have any number of wildcard imports.
    return values if len(values) <= _MOST_VALUES or isinstance(values[0], Module) else ()


def first_found(candidates: Iterable[Values | None]) -> Values | None:
    for found in candidates:
        if found is not None:
            return found
    return None


def classes_among(values: Iterable[Value]) -> list[Definition]:
    return [value for value in values if isinstance(value, Definition) and scopes.holds_members(value.scope)]


def instances(types: Iterable[Value]) -> Values:
    found: list[Value] = []
    for value in types:
        if isinstance(value, Definition) and scopes.holds_members(value.scope):
            found.append(Object(value))
        elif isinstance(value, Container):
            found.append(Container(value.path, value.contents, declared=True))
        elif isinstance(value, Object):
            found.append(value)
    return tuple(found)
