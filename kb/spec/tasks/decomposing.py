"""Breaks a spec into tasks, and puts them in it for review."""

from dataclasses import dataclass, field

from kb.agents.runtime import Runtime
from kb.base.errors import KbError, Unreadable
from kb.records.fields import is_edited
from kb.records.tasks import TASKS, Task
from kb.spec.checking.draft import Draft
from kb.spec.checking.reality import Reality
from kb.spec.document import Spec, open_spec, store_section, topic_of
from kb.spec.task_block import find_block, read_tasks
from kb.spec.tasks.deriving import Planner
from kb.spec.tasks.drafting import drafted
from kb.spec.tasks.planning import as_yaml, ordered, with_earlier_ids
from kb.store.proposal import Proposal
from kb.store.store import Store

_BY_A_MODEL = "# Drafted with a model.\n"


@dataclass
class Decomposition:
    tasks: list[Task]
    # None where the spec's own tasks stay as they are.
    yaml: str | None = None
    notes: list[str] = field(default_factory=list)


def decompose(draft: Draft, reality: Reality, runtime: Runtime | None, *, force: bool = False) -> Decomposition:
    """Writes nothing. Raises `Unreadable`."""
    try:
        block, earlier = find_block(draft.text), read_tasks(draft.text) or []
    except Unreadable:
        if not force:
            raise
        block, earlier = None, []
    planner = Planner(draft, reality)
    if block and earlier and not force:
        by_a_person = draft.spec is None or _is_edited(reality.catalog.store, draft.spec)
        if by_a_person or (runtime is None and block.text.startswith(_BY_A_MODEL)):
            return _kept(earlier, planner, "A person edited" if by_a_person else "A model drafted")
    if runtime and planner.services:
        tasks, notes = drafted(planner, runtime)
    else:
        tasks, notes = planner.tasks(), []
    tasks = ordered(with_earlier_ids(tasks, earlier))
    if not planner.services:
        notes.append("The spec names no service that may change. List some under `services` in its header.")
    if gone := [one.id for one in earlier if all(one.id != task.id for task in tasks)]:
        notes.append(f"No longer among the tasks: {', '.join(gone)}.")
    mark = _BY_A_MODEL if runtime and planner.services else ""
    return Decomposition(tasks, mark + as_yaml(tasks), notes)


def _kept(tasks: list[Task], planner: Planner, who: str) -> Decomposition:
    notes = [f"{who} these tasks, so they stay as they are. --force works them out anew."]
    named = dict.fromkeys(key for task in tasks for key in task.decisions)
    if lapsed := [key for key in named if not planner.surroundings.binds(key)]:
        notes.append(f"They name {', '.join(lapsed)} as binding, which is not so. `kb spec lint` says why.")
    if bare := [one.name for one in planner.services if all(task.service != one.name for task in tasks)]:
        notes.append(f"No task is for {', '.join(bare)}.")
    return Decomposition(tasks, None, notes)


def store_tasks(store: Store, seen: Spec, yaml: str) -> bool:
    """Whether the spec changed. What a person wrote around the block stays. Call it inside `Writer.run`."""
    spec = open_spec(store, seen.id)
    old = spec.sections.get(TASKS, "")
    if old != seen.sections.get(TASKS, ""):
        raise KbError(f"The tasks of {spec.id} were changed meanwhile, so nothing was stored.", "Run this again.")
    section = f"{TASKS}\n{old}\n"
    if block := find_block(section):
        text = (section[: block.start] + yaml + section[block.end :]).removeprefix(TASKS).strip()
    else:
        own_words = old if _is_edited(store, spec) else ""
        text = f"{own_words}\n\n```yaml\n{yaml}```".strip()
    return text != old and store_section(store, spec.id, TASKS, text, force=True)


def _is_edited(store: Store, spec: Spec) -> bool:
    entry = Proposal(store, topic_of(spec.id)).proposed.entries.get(spec.id)
    return is_edited(spec.page, TASKS, entry.fields if entry else {})
