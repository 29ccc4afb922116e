"""Picks the statements that shape tables out of a script, so that no other kind has to be understood."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FLAGS = re.IGNORECASE | re.MULTILINE
_DOWN_SECTION = re.compile(
    r"^(?:--[ \t]*(?:\+goose down|\+migrate down|migrate:down|!Downs|//@UNDO)|# --- !Downs|---- create above)[\s\S]*",
    _FLAGS,
)
_QUOTED_NAME = r'(?P<name>"[^"\n]*"|`[^`\n]*`)'
# The body of a DO block runs at once, so only a function's body is hidden.
_FUNCTION_BODY = r"\bAS\s+(?P<q>\$\w*\$)[\s\S]*?(?:(?P=q)|\Z)"
_HIDDEN = rf"{_FUNCTION_BODY}|--.*|^[ \t]*#[ \t#].*|/\*[\s\S]*?(?:\*/|\Z)"
_STANDARD = re.compile(rf"{_QUOTED_NAME}|{_HIDDEN}|(?P<text>'[^']*')|^COPY .*stdin;[\s\S]*?(?:^\\\.|\Z)", _FLAGS)
_WITH_ESCAPES = re.compile(rf"{_QUOTED_NAME}|{_HIDDEN}|(?P<text>'(?:[^'\\]|\\[\s\S])*+')", _FLAGS)
_MYSQL = re.compile(r"\bENGINE ?=|(?:TABLE|INTO|EXISTS) `", re.IGNORECASE)
_START = re.compile(
    r"(?:^|;|\bBEGIN\b|\bTHEN\b|\))[ \t]*"
    r"(?P<start>(?:CREATE(?:\s+(?:OR\s+REPLACE|UNLOGGED|CACHED|MEMORY))?|ALTER|DROP|RENAME)"
    r"\s+TABLE\b|(?:USE|\\c(?:onnect)?)[ \t]+[`\"\[]?(?P<database>\w+)[`\"\]]?[ \t]*(?=;|$))",
    _FLAGS,
)
_END = re.compile(r";|^[ \t]*(?:GO|/)[ \t]*$|^(?:CREATE|INSERT|EXEC|PRINT|IF|END)\b|\Z", _FLAGS)


class Statement(NamedTuple):
    # Without comments, and with its strings emptied. Every character is where it was.
    sql: str
    written: str
    offset: int
    # Given only in a script that fills several databases.
    database: str


def table_statements(script: str) -> Iterator[Statement]:
    script = _DOWN_SECTION.sub("", script)
    masked = (_WITH_ESCAPES if _MYSQL.search(script) else _STANDARD).sub(_mask, script)
    starts = list(_START.finditer(masked))
    has_several = len({start["database"] for start in starts} - {None, "master"}) > 1
    database = ""
    for start, limit in zip(starts, [*(each.start("start") for each in starts[1:]), len(masked)], strict=False):
        if start["database"]:
            database = start["database"].lower() if has_several else ""
        elif end := _END.search(masked, start.end(), limit):
            span = slice(start.start("start"), end.start())
            yield Statement(masked[span], script[span], span.start, database)


def split_list(sql: str) -> list[str]:
    """Splits at the commas outside parentheses, and stops at a parenthesis that it did not open."""
    pieces: list[str] = []
    start = depth = 0
    for mark in re.finditer(r"[(),]", sql):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth < 0:
            return [*pieces, sql[start : mark.start()].strip()]
        if depth == 0 and mark[0] == ",":
            pieces.append(sql[start : mark.start()].strip())
            start = mark.end()
    return [*pieces, sql[start:].strip()]


def _mask(match: re.Match[str]) -> str:
    if match["name"]:
        return match[0]
    return f"'{' ' * (len(match[0]) - 2)}'" if match["text"] else re.sub(r".", " ", match[0])
