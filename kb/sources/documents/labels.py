"""Marks the paragraphs, items and table rows that open with a known label, such as `**Status:** accepted`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import get_args

from kb.sources.documents.languages import role_of
from kb.sources.documents.languages.language import FieldRole, Role
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.markup.headers import line_fields

FIELD_ROLES: frozenset[Role | None] = frozenset(get_args(FieldRole))

_LABELLED = (
    re.compile(r"[^\w*\[`]{0,4}(\*\*|__|\*|_)(?P<label>[^*_:\n]{1,50}?) ?(?:[:.]\1|\1 ?[:：—–-]|\1$)(?P<value>.*)"),
    re.compile(r"[^\w*\[`]{0,4}(?P<mark>\*\*|__|\*|_|)(?P<label>[^\W\d_][^*:`\n]{0,50}?) ?[:：](?!//)(?P<value>.*)"),
)
_COLON_IN_WORD = re.compile(r"[^:]*\w:\w")
_MAIN_SECTIONS: tuple[Role, ...] = ("context", "decision", "rationale", "consequences")
_MAX_FIELDS_IN_LINE = 8
_BOLD_THEN_VALUE = re.compile(r"(\*\*|__)(?P<label>[^*_:\n]{1,50})\1 (?P<value>.*)")
_NEXT_FIELD = re.compile(
    r"<br ?/?>|(?:\s[|·•—–]|[,;.])\s(?=[*_]{0,2}[^\W\d][\w -]{1,20}[*_]{0,2} ?:)|\s(?=\*\*[\w -]{1,20}(?::\*\*|\*\*:))"
)


def split_label(line: str) -> tuple[str, str]:
    """The label that opens a line, known or not, and the rest. Without one, the label is empty."""
    for pattern in _LABELLED:
        if match := pattern.match(line):
            value, mark = match["value"].strip(), match.groupdict().get("mark")
            return match["label"], value.replace(mark, "", 1) if mark else value
    match = _BOLD_THEN_VALUE.match(line)
    return (match["label"], match["value"]) if match and role_of(match["label"]) in FIELD_ROLES else ("", line)


def with_labels(blocks: list[Block]) -> list[Block]:
    marked: list[Block] = []
    for block in blocks:
        if block.kind in ("paragraph", "item"):
            marked += _split_at_labels(block)
        elif block.kind == "code" and sum(each.kind != "field" for each in marked[:20]) < 2 and len(marked) < 20:
            marked += _header_in_code(block)
        else:
            marked.append(block)
    return [block for run in runs(marked) for block in (_table_fields(run) if run[0].kind == "row" else run)]


def runs(blocks: list[Block]) -> Iterator[list[Block]]:
    """Each table's rows, and each stretch of blocks between tables."""
    tables = 0

    def run_of(block: Block) -> tuple[bool, int]:
        nonlocal tables
        tables += block.kind == "row" and block.level == 0
        return block.kind == "row", tables

    return (list(run) for _, run in groupby(blocks, run_of))


def _split_at_labels(block: Block) -> Iterator[Block]:
    start, gathered = block, list[str]()
    for offset, line in _field_lines(block.text):
        label, value = (line, "") if not offset and _is_bare_heading(block, line) else split_label(line)
        role = role_of(label)
        after_field = role_of(start.label) in FIELD_ROLES or bool(start.label and not role_of(start.label))
        # A wrapped sentence may happen to open a line with "decision:", or with a name such as `s3:GetObject`.
        is_known = role and (after_field or not gathered or label[0].isupper())
        if is_known or (label and after_field and not _COLON_IN_WORD.match(line)):
            if gathered:
                yield replace(start, text="\n".join(gathered).strip())
            start, gathered = replace(block, line=block.line + offset, label=label), [value]
        else:
            gathered.append(line)
    yield replace(start, text="\n".join(gathered).strip())


def _is_bare_heading(block: Block, line: str) -> bool:
    """A heading that lost its markup, such as "Decision" alone on a paragraph's first line."""
    return block.kind == "paragraph" and line.isalpha() and line[0].isupper() and role_of(line) in _MAIN_SECTIONS


def _field_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its offset. A line such as `Status: accepted | Date: 2024-03-11` counts as several."""
    for offset, line in enumerate(text.split("\n")):
        several = line.count(":") > 1 and role_of(split_label(line)[0]) in FIELD_ROLES - {"title"}
        for part in _NEXT_FIELD.split(line, _MAX_FIELDS_IN_LINE) if several else [line]:
            yield offset, part.strip().removesuffix("\\")


def _header_in_code(block: Block) -> list[Block]:
    fields = line_fields(block.text, block.line)
    roles = {role_of(field.label) for field in fields}
    return fields if "status" in roles and len(roles & FIELD_ROLES) >= 3 else [block]


def _table_fields(rows: list[Block]) -> list[Block]:
    """A table of labels and values becomes fields, whether the labels run down it or across."""
    across = [role_of(cell) for cell in rows[0].cells]
    if len(rows) == 2 and sum(role in FIELD_ROLES for role in across) >= 2:
        pairs = zip(rows[0].cells, rows[1].cells, strict=False)
        return [Block("field", rows[1].line, value, label=label) for label, value in pairs]
    down = {role_of(row.cells[0]) for row in rows[1:] if row.cells}
    is_metadata = down & {*FIELD_ROLES, "decision"} or (across[:1] == ["status"] and not any(across[1:]))
    if is_metadata and all(len(row.cells) >= 2 and not any(row.cells[2:]) for row in rows):
        body = rows[1:] if all(across[:2]) else rows
        return [Block("field", row.line, row.cells[1], label=row.cells[0]) for row in body]
    return rows
