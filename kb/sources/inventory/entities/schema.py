"""The tables of one database, as its scripts leave them."""

from dataclasses import dataclass, field

from kb.sources.facts import Evidence
from kb.sources.inventory.entities import changes


@dataclass
class Key:
    columns: list[str]
    target: str
    evidence: Evidence


@dataclass
class Table:
    # By path: the script that made it, and then each that changed it.
    evidence: dict[str, Evidence]
    # As written, by their names in lower case.
    columns: dict[str, str] = field(default_factory=dict)
    keys: dict[str, Key] = field(default_factory=dict)


class Schema:
    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}

    def find(self, name: str, beside: str = "") -> str | None:
        """A name may be written without its schema, or with one that was left out before."""
        schema, bare = beside.rpartition(".")[0], name.rpartition(".")[2]
        exact = next((each for each in (f"{schema}.{name}", name, bare) if each in self.tables), None)
        if exact or bare != name:
            return exact
        return next((each for each in self.tables if each.endswith(f".{name}")), None)

    def apply(self, path: str, change: changes.Change) -> None:
        """A change to a table that no script made is passed over."""
        evidence = Evidence(path, change.quote)
        if isinstance(change, changes.CreateTable):
            if not (change.unless_it_exists and change.table in self.tables):
                self.tables[change.table] = Table({path: evidence})
        elif name := self.find(change.table):
            self.tables[name].evidence.setdefault(path, evidence)
            self._alter(name, change, evidence)

    def _alter(self, name: str, change: changes.Change, evidence: Evidence) -> None:
        table = self.tables[name]
        match change:
            case changes.DropTable():
                del self.tables[name]
            case changes.RenameTable(to=to):
                self._rename(name, to if "." in to else f"{name.rpartition('.')[0]}.{to}".lstrip("."))
            case changes.AddColumn(column=column):
                table.columns.setdefault(column.lower(), column)
            case changes.DropColumn(column=column):
                table.columns.pop(column.lower(), None)
                table.keys = {label: key for label, key in table.keys.items() if column.lower() not in key.columns}
            case changes.RenameColumn(column=column, to=to):
                _rename_column(table, column.lower(), to)
            case changes.AddKey(columns=columns, target=target):
                table.keys[change.name.lower()] = Key([column.lower() for column in columns], target, evidence)
            case changes.DropKey():
                table.keys.pop(change.name.lower(), None)

    def _rename(self, old: str, new: str) -> None:
        for name, table in self.tables.items():
            for key in table.keys.values():
                if self.find(key.target, name) == old:
                    key.target = new
        self.tables[new] = self.tables.pop(old)


def _rename_column(table: Table, old: str, new: str) -> None:
    columns = [new if folded == old else column for folded, column in table.columns.items()]
    table.columns = {column.lower(): column for column in columns}
    for key in table.keys.values():
        key.columns = [new.lower() if column == old else column for column in key.columns]
