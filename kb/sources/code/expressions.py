"""What code says a value is, in a form that is the same for every language. None of it holds a line number."""

from typing import TypeAlias

from msgspec import Struct

# A key that is only known when the code runs. It may pick any entry of a table, but says nothing of a position.
COMPUTED = "<computed>"


class _Expression(Struct, frozen=True, array_like=True, gc=False, tag=lambda name: name[:3]):
    pass


class Name(_Expression, frozen=True):
    scope: str
    text: str


class Member(_Expression, frozen=True):
    of: "Expression"
    name: str


class Result(_Expression, frozen=True):
    """What a call gives."""

    callee: "Expression"


class Instance(_Expression, frozen=True):
    """An object of a declared type. `otherwise` counts where the type is no class of the project."""

    declared: "Expression"
    otherwise: "Expression | None" = None


class Defined(_Expression, frozen=True):
    scope: str


class Imported(_Expression, frozen=True):
    module: str


class Package(_Expression, frozen=True):
    """The module that the file is itself a part of."""

    key: str


class This(_Expression, frozen=True):
    scope: str


class Super(_Expression, frozen=True):
    scope: str


class Either(_Expression, frozen=True):
    choices: tuple["Expression", ...]


class Collection(_Expression, frozen=True):
    """A list's keys are its positions. An item whose key is None may be under any key."""

    items: tuple[tuple[str | None, "Expression"], ...]


class Item(_Expression, frozen=True):
    """With no key, each item in turn."""

    of: "Expression"
    key: str | None


class Parameter(_Expression, frozen=True):
    """Whatever the calls in the same file pass."""

    scope: str
    position: int
    name: str
    after_receiver: bool


class Passing(_Expression, frozen=True):
    """One call, with its arguments by position or keyword."""

    callee: "Expression"
    arguments: Collection


class Overload(_Expression, frozen=True):
    """Those of the functions that take so many arguments."""

    callee: "Expression"
    arguments: int


class Arity(_Expression, frozen=True):
    """How many arguments a function takes."""

    least: int
    most: int | None


Expression: TypeAlias = (
    Name
    | Member
    | Result
    | Instance
    | Defined
    | Imported
    | Package
    | This
    | Super
    | Either
    | Collection
    | Item
    | Parameter
    | Passing
    | Overload
    | Arity
)
