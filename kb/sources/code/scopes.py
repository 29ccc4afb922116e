"""A scope's key spells the way to it from the top of its file, so it stays the same when other code moves."""

from functools import lru_cache

FILE = ""
CLASS, EXTENSION, FUNCTION, ANONYMOUS = "c", "e", "f", "a"

# A scope binds these beside its own names.
BASES, CONSTRUCTOR, EXTENDED, RETURNS = "<bases>", "<constructor>", "<extended>", "<returns>"
ARITY, PACKAGE, WILDCARDS = "<arity>", "<package>", "<wildcards>"
# Wildcards on a value, which the others may be needed to find, and wildcards that hold for the files around too.
VALUE_WILDCARDS, GLOBAL_WILDCARDS = "<value wildcards>", "<global wildcards>"

_STEP, _REPEAT = "\t", "\r"
_remembered = lru_cache(maxsize=4096)


def inside(parent: str, kind: str, name: str, repeat: int = 0) -> str:
    """`repeat` tells overloads apart."""
    return f"{parent}{_STEP}{kind}{name}{_REPEAT}{repeat or ''}"


@_remembered
def parent_of(scope: str) -> str:
    return scope.rpartition(_STEP)[0]


@_remembered
def kind_of(scope: str) -> str:
    return scope.rpartition(_STEP)[2][:1]


@_remembered
def name_of(scope: str) -> str:
    return scope.rpartition(_STEP)[2][1:].partition(_REPEAT)[0]


@_remembered
def holds_members(scope: str) -> bool:
    return kind_of(scope) in (CLASS, EXTENSION)


@_remembered
def dotted(scope: str) -> str:
    """The name of the symbol that the scope is, or is a nameless part of."""
    return ".".join(filter(None, map(name_of, scope.split(_STEP))))


def slot(scope: str, name: str) -> str:
    """The key of a name's bindings in its file."""
    return f"{scope}\n{name}"


def scope_of(slot: str) -> str:
    return slot.partition("\n")[0]


def calls_to(name: str) -> str:
    """The name under which a file binds its calls to `name`."""
    return f"<calls>{name}"


def extensions_of(name: str) -> str:
    """The name under which a file binds the blocks that add members to a class called `name`."""
    return f"<extensions>{name}"
