"""The rules and the paths that a document's front matter states for kb."""

import re
from typing import Any

import msgspec
from msgspec.structs import replace

from kb.base.errors import Unreadable
from kb.base.yaml_reading import read_mapping
from kb.records.rules import faults_in, texts
from kb.sources.documents.found import StatedRule
from kb.sources.documents.markup.headers import front_matter
from kb.sources.documents.reading import Entry, Note

_SHAPE = "`rules` must be a list of items such as `- forbid_import: NAME`, with texts or lists of texts as values"


def with_rules(entry: Entry, text: str) -> Entry:
    header, first_line = front_matter(text)
    rules_text, line = _own_rules(header, first_line)
    rules = _rules(rules_text, line) if rules_text else ()
    try:
        applies_to = _paths(*_block(header, "applies[-_]to", first_line))
    except Unreadable:
        # With no rule beside it, a value that is no list of paths is another tool's.
        if rules:
            raise
        applies_to = ()
    faults = (Note(fault, line) for rule in rules for fault in faults_in(rule, applies_to))
    return replace(entry, rules=rules, applies_to=applies_to, warnings=(*entry.warnings, *faults))


def without_rules(entries: tuple[Entry, ...], text: str) -> tuple[Entry, ...]:
    """A log's front matter cannot say which of its decisions a rule belongs to."""
    rules_text, line = _own_rules(*front_matter(text))
    if not rules_text:
        return entries
    note = Note("this file holds many decisions, so its `rules` are left out; attach them with `kb rule add`", line)
    return (replace(entries[0], warnings=(*entries[0].warnings, note)), *entries[1:])


def _own_rules(header: str, first_line: int) -> tuple[str, int]:
    """Other tools use this key too, so it is kb's only if it forbids something."""
    block, line = _block(header, "rules", first_line)
    return block if "forbid" in block.lower() else "", line


def _block(header: str, key: str, first_line: int) -> tuple[str, int]:
    """One key with its value. It is read alone, because the rest of front matter is often not strict YAML."""
    found = re.search(rf"^{key}[ \t]*[:=].*\n(?:(?:[ \t#\]-].*)?\n)*", header, re.MULTILINE | re.IGNORECASE)
    return (found[0], first_line + header.count("\n", 0, found.start())) if found else ("", first_line)


def _value(block: str, line: int) -> Any:
    return next(iter(read_mapping(block, line)[0].values()), None)


def _rules(block: str, line: int) -> tuple[StatedRule, ...]:
    value = _value(block, line)
    try:
        items = msgspec.convert([value] if isinstance(value, dict) else value or [], list[dict[str, Any]])
        filled = [{key: text for key, text in item.items() if text is not None} for item in items]
        rules = msgspec.convert(filled, tuple[StatedRule, ...])
    except msgspec.ValidationError as error:
        raise Unreadable(_SHAPE, line) from error
    if any(not isinstance(rule.get("hint", ""), str) for rule in rules):
        raise Unreadable("a rule's `hint` must be one text", line)
    return rules


def _paths(block: str, line: int) -> tuple[str, ...]:
    value = _value(block, line) or []
    try:
        return texts(msgspec.convert([value] if isinstance(value, str) else value, list[str]))
    except msgspec.ValidationError as error:
        raise Unreadable("`applies_to` must be a list of path patterns", line) from error
