"""A spec's tasks for those who use them, and how new ones take the place of the old."""

import difflib
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace
from ruamel.yaml.scalarstring import LiteralScalarString

from kb.base.errors import Unreadable
from kb.base.text import printable
from kb.base.yaml_writing import write_mapping
from kb.index.catalog import Catalog
from kb.records.tasks import Task
from kb.spec.checking.draft import Draft, failure
from kb.spec.checking.reality import open_reality
from kb.spec.document import Spec
from kb.spec.task_block import Placed, in_order, read_tasks
from kb.spec.tasks.deriving import BUILD, CONTRACT, SCHEMA, Planner, task_id

_SAME_TITLE = 0.7


def tasks_of(catalog: Catalog, spec: Spec) -> list[Task]:
    """In dependency order: those that it holds, or else those that follow from it without a model."""
    draft = Draft.of(spec)
    try:
        if (stored := read_tasks(draft.text)) is not None:
            return stored
        with open_reality(catalog) as reality:
            return ordered(Planner(draft, reality).tasks())
    except Unreadable as error:
        raise failure(spec.file, error) from error


def ordered(tasks: Sequence[Task]) -> list[Task]:
    return in_order([Placed(task, {}) for task in tasks])


def with_earlier_ids(tasks: Sequence[Task], earlier: Sequence[Task]) -> list[Task]:
    """Tickets go by ids. So a reworded task keeps its own, and the first step in a service takes that of the whole."""
    free = {one.id: one for one in earlier if all(one.id != task.id for task in tasks)}
    new = [task for task in tasks if all(task.id != one.id for one in earlier)]
    pairs = [(_likeness(task, one), task.id, one.id) for task in new for one in free.values()]
    names: dict[str, str] = {}
    for likeness, name, old in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _SAME_TITLE and name not in names and old not in names.values():
            names[name] = old
    return [
        replace(one, id=names.get(one.id, one.id), depends_on=tuple(names.get(key, key) for key in one.depends_on))
        for one in tasks
    ]


def as_yaml(tasks: Sequence[Task]) -> str:
    written = msgspec.to_builtins(tasks)
    for task in (task for task in written if "\n" in task.get("description", "")):
        task["description"] = LiteralScalarString(printable("\n".join(task["description"].splitlines())))
    return write_mapping({"tasks": written})


def _likeness(task: Task, earlier: Task) -> float:
    if task.service != earlier.service or _kind(task) != _kind(earlier):
        return 0
    if earlier.id == task_id(BUILD, task.service):
        return max(_SAME_TITLE, float(task.title == earlier.title))
    return difflib.SequenceMatcher(None, task.title.casefold(), earlier.title.casefold()).ratio()


def _kind(task: Task) -> str:
    return next((kind for kind in (CONTRACT, SCHEMA) if task.id == task_id(kind, task.service)), BUILD)
