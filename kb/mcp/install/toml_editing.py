"""Edits TOML one statement at a time.

Given the whole file, tomlkit would gather tables that stand apart, and drop the comments that follow a removed one.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError
from tomlkit.items import Table

from kb.base.errors import Unreadable
from kb.mcp.install.syntax import Keys, line_end


class _Statement(NamedTuple):
    text: str
    # The table that it stands in. A header stands in none.
    table: Keys
    # What it defines, from the top of the file. Empty for a comment or a blank line.
    keys: Keys
    is_header: bool = False


def read(text: str) -> dict[str, Any]:
    try:
        return tomlkit.parse(text).unwrap()
    except ParseError as error:
        reason = str(error).rpartition(" at line ")[0]
        raise Unreadable(f"it is not valid TOML ({reason})", error.line) from error
    except (TOMLKitError, RecursionError) as error:
        raise Unreadable(f"it is not valid TOML ({error})") from error


def put(text: str, keys: Keys, value: Any) -> str:
    """Outside an inline table, only a table can be new."""
    if (edited := _edit_assignment(text, keys, value)) is not None:
        return edited
    for key in reversed(keys):
        value = {key: value}
    newline = line_end(text)
    gap = newline * (bool(text) + (text[-1:] not in "\n"))
    return text + gap + tomlkit.dumps(value).replace("\n", newline)


def drop(text: str, keys: Keys) -> str:
    if (edited := _edit_assignment(text, keys, None)) is not None:
        return edited
    kept: list[str] = []
    # Comments and blank lines go only from between two statements of a removed table.
    pending: list[str] = []
    for statement in _statements(text):
        if not statement.keys:
            pending.append(statement.text)
            continue
        if statement.keys[: len(keys)] != keys:
            kept += [*pending, statement.text]
        elif statement.is_header:
            kept += pending[:-1] if pending and not pending[-1].strip() else pending
        elif len(statement.table) < len(keys):
            kept += pending
        pending = []
    return "".join(kept + pending)


def _edit_assignment(text: str, keys: Keys, value: Any) -> str | None:
    """Edits the assignment that holds the value, if there is one. A value of None removes it."""
    statements = list(_statements(text))
    for index, statement in enumerate(statements):
        if statement.is_header or not statement.keys or keys[: len(statement.keys)] != statement.keys:
            continue
        if value is None and keys == statement.keys:
            return None
        document = tomlkit.parse(statement.text)
        *way, last = keys[len(statement.table) :]
        parent: Any = document
        for key in way:
            parent = parent[key]
        if value is None:
            del parent[last]
        elif last == len(parent):
            parent.append(value)
        else:
            parent[last] = _inline(value)
        texts = [other.text for other in statements]
        texts[index] = document.as_string().replace("\r\n", "\n").replace("\n", line_end(statement.text))
        return "".join(texts)
    return None


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _statements(text: str) -> Iterator[_Statement]:
    """A statement is the fewest lines that parse by themselves."""
    table: Keys = ()
    lines = ""
    *ended, unended = text.split("\n")
    for line in [*(f"{line}\n" for line in ended), *filter(None, [unended])]:
        lines += line
        try:
            keys = _keys_in(tomlkit.parse(lines))
        except TOMLKitError:
            continue
        if lines.lstrip().startswith("["):
            table = keys
            yield _Statement(lines, (), keys, is_header=True)
        else:
            yield _Statement(lines, table, table + keys if keys else ())
        lines = ""


def _keys_in(statement: tomlkit.TOMLDocument | Table) -> Keys:
    for key in statement:
        inner = statement.item(key)
        return (key, *_keys_in(inner)) if isinstance(inner, Table) else (key,)
    return ()
