"""Reads the tasks that a spec holds, and puts each after those that it depends on."""

import difflib
import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import yaml

from kb.base.errors import Unreadable
from kb.base.typed import convert, field_types
from kb.base.yaml_reading import read_mapping
from kb.records.tasks import TASKS, Task

_HEADING = re.compile(rf"(?im)^{TASKS}[ \t]*$")
_NEXT_SECTION = re.compile(r"(?m)^## ")
_FENCE = re.compile(r"(?im)^(?P<fence>`{3,}|~{3,})[ \t]*(?:ya?ml[ \t]*\n|\n(?=\s*tasks:))")


class Block(NamedTuple):
    """The YAML, and where it lies in the spec's text."""

    text: str
    start: int
    end: int
    line: int


class Placed(NamedTuple):
    task: Task
    # The line of each key.
    lines: dict[str, int]


def find_block(text: str) -> Block | None:
    """`text` is a whole spec with Unix line ends, here and below. Each raises `Unreadable` with a line of it."""
    if not (heading := _HEADING.search(text)):
        return None
    following = _NEXT_SECTION.search(text, heading.end())
    if not (opening := _FENCE.search(text, heading.end(), following.start() if following else len(text))):
        return None
    line = text.count("\n", 0, opening.end()) + 1
    if not (closing := re.compile(rf"(?m)^{opening['fence']}+[ \t]*$").search(text, opening.end())):
        raise Unreadable(f"the block of tasks that opens here is never closed by {opening['fence']}", line - 1)
    return Block(text[opening.end() : closing.start()], opening.end(), closing.start(), line)


def read_tasks(text: str) -> list[Task] | None:
    """In dependency order. None if the spec has no block of tasks."""
    block = find_block(text)
    return None if block is None else in_order(placed_tasks(block))


def placed_tasks(block: Block) -> list[Placed]:
    """As they are written."""
    values, lines = read_mapping(block.text, block.line)
    if "tasks" not in values or not isinstance(items := values["tasks"] or [], list):
        raise Unreadable("the block must hold a list under `tasks:`", lines.get("tasks", block.line))
    # The same parser as above, since PyYAML's own refuses some of what libyaml reads.
    document = yaml.compose(block.text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    assert document
    nodes = next(value for key, value in document.value if key.value == "tasks").value if items else []
    return [_placed(item, node, block.line) for item, node in zip(items, nodes, strict=True)]


def in_order(placed: Sequence[Placed]) -> list[Task]:
    """The written order is kept as far as the dependencies allow."""
    by_id: dict[str, Placed] = {}
    for one in placed:
        if (first := by_id.setdefault(one.task.id, one)) is not one:
            message = f"the task `{one.task.id}` is given twice, first on line {first.lines.get('id', 1)}"
            raise Unreadable(message, one.lines.get("id", 1))
    for task, lines in placed:
        if missing := next((name for name in task.depends_on if name not in by_id), None):
            message = f"the task `{task.id}` depends on `{missing}`, which is no task{_meant(missing, list(by_id))}"
            raise Unreadable(message, lines.get("depends_on", 1))
    sorter = TopologicalSorter({task.id: task.depends_on for task, _ in placed})
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"the tasks wait for each other in a cycle: {' -> '.join(cycle)}"
        raise Unreadable(message, by_id[cycle[0]].lines.get("depends_on", 1)) from None
    ordered, ready, position = [], list[str](), {name: index for index, name in enumerate(by_id)}
    while sorter.is_active():
        ready = sorted([*ready, *sorter.get_ready()], key=position.__getitem__)
        ordered.append(by_id[ready[0]].task)
        sorter.done(ready.pop(0))
    return ordered


def _placed(item: Any, node: yaml.Node, first_line: int) -> Placed:
    line = node.start_mark.line + first_line
    if not isinstance(item, dict):
        raise Unreadable("a task must be `key: value` lines, with an `id` and a `title`", line)
    lines = {key.value: key.start_mark.line + first_line for key, _ in node.value}
    try:
        task = convert(item, lines, Task)
    except Unreadable as error:
        # A list item such as `- Note: this` is a mapping to YAML.
        hint = "; put quotes around an item that contains `: `" if "got `key: value` lines" in error.message else ""
        raise Unreadable(error.message + hint, max(error.line, line)) from None
    # Keys of the team's own are kept. One that is nearly kb's would silently lose what it says.
    for key in sorted(item.keys() - field_types(Task).keys()):
        if meant := _meant(key, list(field_types(Task)), cutoff=0.8):
            raise Unreadable(f"a task has no key `{key}`{meant}", lines[key])
    return Placed(task, lines)


def _meant(name: str, known: list[str], cutoff: float = 0.6) -> str:
    return "".join(f"; did you mean `{one}`?" for one in difflib.get_close_matches(name, known, n=1, cutoff=cutoff))
