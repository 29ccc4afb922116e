"""Cuts a statement down to what shapes a table.

Each database has column types, storage options and actions of its own, more than the parser knows. None matter here.
"""

import re
from collections.abc import Iterator

from kb.base.errors import Unreadable
from kb.sources.inventory.entities.statements import split_list

_OTHER_QUOTES = re.compile(r"`[^`]+`|\[[^\[\]\d][^\[\]]*\]")
_WORD = r'(?:"[^"]+"|[\w$#]++)'
_NAME = rf"{_WORD}(?:\s*\.\s*{_WORD})*"
_FLAGS = re.IGNORECASE | re.DOTALL
_PLACEHOLDER = re.compile(r'"?(?:\$\{[^}]*\}|\{\{[^}]*\}\}|@\w+@|:"?\w+)"?\.')
_HEAD = re.compile(rf"(\w++).*?TABLE\s+((?:IF\s+(?:NOT\s+)?EXISTS\s+)?)(?:ONLY\s+)?({_NAME})\s*(.*)", _FLAGS)
_FOREIGN_KEY = re.compile(rf"(CONSTRAINT\s+{_WORD}\s+)?FOREIGN\s+KEY\s*(?:{_WORD}\s*)?(\([^)]*\))", _FLAGS)
_REFERENCE = re.compile(rf"(CONSTRAINT\s+{_WORD}\s+)?\bREFERENCES\s+({_NAME})", _FLAGS)
_NO_COLUMN = re.compile(
    r"(?:CONSTRAINT|PRIMARY\s+KEY|UNIQUE|FULLTEXT|SPATIAL|LIKE|PERIOD\s+FOR|DEFAULT|PARTITION)\b|CHECK\s*\(|EXCLUDE\s+USING"
    rf"|(?:KEY|INDEX)\b\s*(?:{_WORD}\s*)?(?:USING\s+\w+\s*)?\(\s*(?!\d|max\))",
    _FLAGS,
)
_ACTION = re.compile(r"(?:WITH\s+(?:NO)?CHECK\s+)?(ADD|DROP|RENAME|CHANGE|ALTER|MODIFY|SET)\b\s*(.*)", _FLAGS)
_OPTIONAL_WORDS = re.compile(r"^(?:COLUMN\s+)?(?:IF\s+(?:NOT\s+)?EXISTS\s+)?", _FLAGS)
_DROPPED_KEY = re.compile(rf"(?:CONSTRAINT|FOREIGN\s+KEY)\s+(?:IF\s+EXISTS\s+)?({_WORD})", _FLAGS)
_NOT_A_COLUMN = re.compile(r"(?:INDEX|KEY|PRIMARY|CONSTRAINT|CHECK|PARTITION)\s+\S", _FLAGS)


def outline(sql: str) -> list[str]:
    """Statements in plain SQL that have the same effect on tables, columns and foreign keys."""
    sql = _OTHER_QUOTES.sub(lambda match: _quoted(match[0]), _PLACEHOLDER.sub("", sql))
    head = _HEAD.match(sql.strip())
    if not head or sql.count("(") > sql.count(")"):
        raise Unreadable("the statement is not complete")
    verb, condition, table, rest = head[1].upper(), head[2], head[3], head[4]
    if table.startswith(("#", '"#')):
        return []
    if verb == "CREATE":
        return _created(condition, table, rest)
    if verb == "DROP":
        return [f"DROP TABLE {name}" for piece in split_list(table + rest) for name in re.findall(f"^{_NAME}", piece)]
    if verb == "RENAME":
        pairs = re.findall(rf"({_NAME})\s+TO\s+({_NAME})", f"{table} {rest}", _FLAGS)
        return [f"ALTER TABLE {old} RENAME TO {new}" for old, new in pairs]
    return [f"ALTER TABLE {table} {action}" for action in _actions(rest)]


def _created(condition: str, table: str, rest: str) -> list[str]:
    if re.match(r"PARTITION\s+OF\b", rest, _FLAGS):
        return []
    if rest and not re.match(r"\(|(?:AS|LIKE|SELECT|OF|ON|WITH|CLONE|USING)\b", rest, _FLAGS):
        raise Unreadable("the table's name or its list of columns cannot be understood")
    elements = [each for piece in split_list(rest[1:]) if (each := _element(piece))] if rest[:1] == "(" else []
    return [f"CREATE TABLE {condition}{table}" + (f" ({', '.join(elements)})" if elements else "")]


def _element(sql: str) -> str | None:
    """A column or a foreign key."""
    reference = _REFERENCE.search(sql)
    if reference and (key := _FOREIGN_KEY.match(sql)):
        return f"{key[1] or ''}FOREIGN KEY {key[2]} REFERENCES {reference[2]}"
    name = re.match(_WORD, sql)
    if not name or _NO_COLUMN.match(sql):
        return None
    return f"{_quoted(name[0])} INT {reference[0] if reference else ''}"


def _actions(sql: str) -> Iterator[str]:
    verb = ""
    for piece in split_list(sql):
        # SQL Server names the action once for a whole list.
        action = _ACTION.match(piece)
        verb, rest = (action[1].upper(), action[2]) if action else ("" if "=" in piece else verb, piece)
        yield from _action(verb, rest)


def _action(verb: str, rest: str) -> list[str]:
    bare = _OPTIONAL_WORDS.sub("", rest)
    words = [_quoted(word) for word in re.findall(_WORD, bare)]
    if verb == "ADD":
        pieces = split_list(bare[1:]) if bare.startswith("(") else [bare]
        elements = filter(None, map(_element, pieces))
        return [f"ADD COLUMN {each}" if each.startswith('"') else f"ADD {each}" for each in elements]
    if verb == "DROP" and (key := _DROPPED_KEY.match(rest)):
        return [f"DROP CONSTRAINT {key[1]}"]
    if not words or _NOT_A_COLUMN.match(rest):
        return []
    if verb == "DROP":
        return [f"DROP COLUMN {words[0]}"]
    if verb == "RENAME" and (table := re.match(rf"(?:TO\s+|AS\s+)?({_NAME})\s*$", rest, _FLAGS)):
        return [f"RENAME TO {table[1]}"]
    if verb in ("RENAME", "CHANGE") and len(words) > 2:
        return [f"RENAME COLUMN {words[0]} TO {words[2 if verb == 'RENAME' else 1]}"]
    return []


def _quoted(word: str) -> str:
    return '"' + word.strip('"`[]') + '"'
