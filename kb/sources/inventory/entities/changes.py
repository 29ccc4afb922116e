"""The ways in which a statement changes the tables."""

from msgspec import Struct


class _Change(Struct, tag=True, array_like=True):
    table: str
    quote: str


class CreateTable(_Change):
    unless_it_exists: bool


class DropTable(_Change):
    pass


class RenameTable(_Change):
    to: str


class AddColumn(_Change):
    column: str


class DropColumn(_Change):
    column: str


class RenameColumn(_Change):
    column: str
    to: str


class AddKey(_Change):
    name: str
    columns: list[str]
    target: str


class DropKey(_Change):
    name: str


Change = CreateTable | DropTable | RenameTable | AddColumn | DropColumn | RenameColumn | AddKey | DropKey
