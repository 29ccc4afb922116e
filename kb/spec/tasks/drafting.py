"""Lets a model cut the work finer. Whatever it names is checked, and kb adds the facts around each task."""

import posixpath
from collections.abc import Sequence

from msgspec.structs import replace

from kb.agents.agent import fenced
from kb.agents.prompts.spec_checking import SPEC_DECOMPOSER, DraftedTask
from kb.agents.runtime import Runtime
from kb.base.errors import KbError
from kb.base.text import clipped
from kb.query.checkouts import qualified
from kb.records.graph import Node
from kb.records.tasks import Task
from kb.sources.code.grammars import language_of
from kb.sources.ownership import is_foreign
from kb.spec.checking.asking import records_for
from kb.spec.checking.draft import Role
from kb.spec.checking.reality import folder_of
from kb.spec.tasks.deriving import Planner, let_wait, task_id

_MOST_TASKS = 30
_FILES_SHOWN = 20
_LABELS: dict[Role, str] = {"constraints": "Constraint", "steps": "Step", "acceptance": "Must hold"}


def drafted(planner: Planner, runtime: Runtime) -> tuple[list[Task], list[str]]:
    """With a note on each thing that was left out. A dry run gives the tasks that need no model."""
    plain = planner.tasks()
    outcome = runtime.run(SPEC_DECOMPOSER, _input(planner, plain, runtime.input_letters(SPEC_DECOMPOSER)))
    if runtime.dry_run and not outcome.outputs:
        return plain, []
    if outcome.failure:
        hint = "Try again, or add --no-model."
        raise KbError(f"The model gave no tasks, and nothing was changed. {outcome.failure.message}", hint)
    notes: list[str] = []
    tasks: dict[str, Task] = {}
    given: dict[str, DraftedTask] = {}
    for one in [one for output in outcome.outputs for one in output.tasks][:_MOST_TASKS]:
        service = planner.reality.part(one.service) or next(
            (s for s in planner.services if s.name == one.service), None
        )
        if service and service in planner.services and one.title.strip():
            key = task_id("task", one.id or one.title, [*tasks, *planner.fixed_ids])
            tasks[key], given[key] = _checked(key, one, service, planner, notes), one
        else:
            notes.append(
                f"Left out the model's task “{clipped(one.title, 80)}”: {one.service} is not a service to change."
            )
    keys = {one.id: key for key, one in reversed(given.items())}
    for key, one in given.items():
        for name in filter(keys.__contains__, one.depends_on):
            let_wait(tasks, key, keys[name])
    # A service that the model forgot keeps its plain tasks.
    kept = [one for one in planner.work() if all(one.service != task.service for task in tasks.values())]
    kept = [replace(one, id=task_id("task", one.id, tasks)) if one.id in tasks else one for one in kept]
    names = {one.id for one in kept}
    kept = [replace(one, depends_on=tuple(filter(names.__contains__, one.depends_on))) for one in kept]
    return planner.planned([*tasks.values(), *kept]), notes


def _checked(key: str, one: DraftedTask, service: Node, planner: Planner, notes: list[str]) -> Task:
    reality, files, new = planner.reality, [], []
    for name in (*one.files, *one.new_files):
        found = reality.files_called(name)
        found = [path for path in found if service in reality.holders(path)] or found
        is_inside = (
            name == posixpath.normpath(name) and not name.startswith(("/", "..")) and service in reality.holders(name)
        )
        if len(found) == 1:
            files += found
        elif name in one.new_files and is_inside:
            new.append(name)
        else:
            notes.append(f"Left {clipped(name, 120)} out of the task {key}: there is no such file.")
    unbinding = [name for name in one.decisions if not planner.surroundings.binds(name)]
    notes += [f"Left {clipped(name, 120)} out of the task {key}: it is no current record." for name in unbinding]
    return Task(
        id=key,
        title=clipped(one.title, 150),
        track=service.name,
        service=service.name,
        description="\n".join([clipped(one.description, 1500), *(f"New file: {name}" for name in new)]),
        files=tuple(dict.fromkeys(files)),
        acceptance=tuple(clipped(text, 300) for text in one.acceptance[:5] if text.strip()),
        decisions=tuple(name for name in one.decisions if name not in unbinding),
    )


def _input(planner: Planner, plain: Sequence[Task], letters: int) -> str:
    """It does not hold the stored tasks, so that a second run is answered from the cache, with the same ids."""
    draft, reality = planner.draft, planner.reality
    said = [f"{label}: {one.text}" for role, label in _LABELS.items() for one in draft.points(role)]
    said += [one.text for one in draft.sentences if one.role in ("proposal", "decisions")]
    services = []
    for service in planner.services:
        own = [task for task in plain if task.service == service.name]
        folder = qualified(service.repo, folder_of(service))
        others = (one for one in reality.files if one.startswith(folder) and language_of(one) and not is_foreign(one))
        files = [*dict.fromkeys([*(path for task in own for path in task.files), *others])][:_FILES_SHOWN]
        signatures = dict.fromkeys(text for task in own for text in task.signatures)
        services.append(
            "\n".join([f"Service {service.name}", *files, *signatures])[: letters // 3 // len(planner.services)]
        )
    records = records_for(reality.catalog, (key for task in plain for key in task.decisions), draft.title, letters // 5)
    return "\n".join(
        [
            fenced("design", "\n".join([draft.title, *said])[: letters * 2 // 5]),
            fenced("services", "\n\n".join(services)),
            fenced("records", "\n\n".join(records.values())),
        ]
    )
