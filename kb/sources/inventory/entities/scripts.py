"""Reads one SQL script as a list of changes."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from kb.base.errors import Unreadable
from kb.base.text import decode_text
from kb.sources.inventory.entities import changes
from kb.sources.inventory.entities.changes import Change
from kb.sources.inventory.entities.outlines import outline
from kb.sources.inventory.entities.statements import Statement, table_statements
from kb.sources.inventory.reading import Flaw, Reading, line_at

if TYPE_CHECKING:
    from sqlglot import exp

_DEFAULT_SCHEMAS = frozenset({"public", "dbo", "main"})
_MAX_QUOTE = 120
_PLAIN_CREATE = re.compile(r'CREATE\s+TABLE\s+(?:IF NOT EXISTS\s+)?[\w."`\[\]]+\s*\(', re.IGNORECASE)
_DIALECTS = {
    "mysql": re.compile(r"`|\bENGINE\b|\bAUTO_INCREMENT\b|,\s*(?:KEY|INDEX)\b[\w ]*\(", re.IGNORECASE),
    "tsql": re.compile(r"\[[A-Za-z_]|CLUSTERED\b"),
    "postgres": re.compile(""),
}


def read_script(_path: str, data: bytes) -> Reading[Change]:
    script = decode_text(data)
    reading: Reading[Change] = Reading()
    for statement in table_statements(script) if "table" in script.lower() else []:
        try:
            for tree in _trees(statement.sql):
                reading.items += _Translation(statement).of(tree)
        except Unreadable as error:
            reading.flaw = reading.flaw or Flaw(error.message, line_at(script, statement.offset))
    return reading


def _trees(sql: str) -> list[exp.Expr]:
    """A new table is parsed as it is written if that can be done. Anything else is first put into plain SQL."""
    if _PLAIN_CREATE.match(sql):
        # If the plain form fails too, that is reported.
        with suppress(Unreadable):
            return [_parse(sql, next(name for name, sign in _DIALECTS.items() if sign.search(sql)))]
    return [_parse(plain, "postgres") for plain in outline(sql)]


def _parse(sql: str, dialect: str) -> exp.Expr:
    import sqlglot

    # It warns of each statement that it cannot parse, and that is reported here.
    logging.getLogger("sqlglot").disabled = True
    try:
        tree = sqlglot.parse_one(sql, dialect=dialect)
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        raise Unreadable("the SQL cannot be parsed") from error
    if isinstance(tree, sqlglot.exp.Command):
        raise Unreadable("the SQL cannot be parsed")
    return tree


class _Translation:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement

    def of(self, tree: exp.Expr) -> Iterator[Change]:
        from sqlglot import exp

        subject = next(tree.find_all(exp.Table))
        table, quote = self._name(subject), self._quote("TABLE", subject.name)
        if isinstance(tree, exp.Drop):
            yield changes.DropTable(table, quote)
        elif isinstance(tree, exp.Create):
            yield changes.CreateTable(table, quote, bool(tree.args.get("exists")))
        for action in tree.this.expressions if isinstance(tree, exp.Create) else tree.args.get("actions", []):
            yield from self._action(table, quote, action)

    def _action(self, table: str, quote: str, action: exp.Expr) -> Iterator[Change]:
        from sqlglot import exp

        if isinstance(action, exp.ColumnDef | exp.Identifier):
            yield changes.AddColumn(table, quote, action.name)
        elif isinstance(action, exp.RenameColumn):
            yield changes.RenameColumn(table, quote, action.this.name, action.args["to"].name)
        elif isinstance(action, exp.AlterRename):
            yield changes.RenameTable(table, quote, self._name(action.this))
        elif isinstance(action, exp.Drop):
            name = next(action.find_all(exp.Identifier)).name
            yield (changes.DropColumn if action.kind == "COLUMN" else changes.DropKey)(table, quote, name)
        if reference := action.find(exp.Reference):
            yield self._key(table, action, next(reference.find_all(exp.Table)))

    def _key(self, table: str, action: exp.Expr, target: exp.Table) -> Change:
        from sqlglot import exp

        key, constraint = action.find(exp.ForeignKey), target.find_ancestor(exp.Constraint, exp.ColumnConstraint)
        columns = [column.name for column in key.expressions] if key else [action.name]
        # A key with no name is dropped by the one that PostgreSQL gives it.
        name = (constraint and constraint.name) or "_".join([table.rpartition(".")[2], *columns, "fkey"])
        return changes.AddKey(table, self._quote("REFERENCES", target.name), name, columns, self._name(target))

    def _name(self, table: exp.Table) -> str:
        schema = "" if table.db.lower() in _DEFAULT_SCHEMAS else table.db
        return f"{schema or self._statement.database}.{table.name}".lstrip(".").lower()

    def _quote(self, keyword: str, name: str) -> str:
        """The line from the keyword's clause to the name, or else the statement's first line."""
        written = self._statement.written
        pattern = rf"(?:^[\w ]{{0,30}}?)?{keyword}\b.{{0,80}}?\b{re.escape(name)}\b[\"`\]]?"
        match = re.search(pattern, written, re.IGNORECASE)
        return match[0] if match else written.partition("\n")[0][:_MAX_QUOTE].strip()
