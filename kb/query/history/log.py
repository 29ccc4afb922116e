"""Who did what to which record, and when."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from kb.index.scope import Scope
from kb.query.history.events import Event, Events
from kb.query.history.movements import Movements
from kb.records.graph import node_id
from kb.records.ids import Known, NotFound, resolve
from kb.records.types import Problem
from kb.records.vocabulary import NODE_KINDS
from kb.store.desk import everywhere, known_in
from kb.store.lineage import read_commits
from kb.store.moments import commit_at
from kb.store.proposal import proposals
from kb.store.steps import Step, Steps
from kb.store.store import Store


class Log(NamedTuple):
    # Newest first.
    events: list[Event]
    # Whether there are older ones.
    more: bool
    problems: list[Problem]
    notes: list[str]


def log(
    store: Store, scope: Scope, name: str | None = None, kinds: Sequence[str] = (), count: int | None = None
) -> Log:
    """`name` may be that of a record which is long gone."""
    store.require_tip()
    tip = commit_at(store, scope.at) if scope.name == "past" and scope.at else store.reviewed
    waiting = _waiting(store) if scope.pending else {}
    tips = [*filter(None, [tip]), *waiting]
    commits = read_commits(store.repository.git, tips) if tips else {}
    steps, movements = Steps(store, commits), Movements(store, commits.values())
    # Each run of steps comes with the ids that still wait in it, or with None if it is reviewed.
    runs: list[tuple[list[Step], set[str] | None]] = [(steps.reviewed(tip), None)] if tip else []
    runs += [(steps.proposed([commit]), ids) for commit, ids in waiting.items()]
    record_id = _resolve(store, name, movements.all_ever_known()) if name else None
    events = Events(store.shelf, movements)
    told = (event for run in reversed(runs) for event in _newest_first(events, movements, *run, record_id))
    found = list(islice((one for one in told if not kinds or one.kind in kinds), count + 1 if count else None))
    notes = ["This clone is shallow, so the log may begin late. `git fetch --unshallow` gets the rest."]
    return Log(found[: count or None], 0 < (count or 0) < len(found), events.problems, notes * store.repository.shallow)


def _newest_first(
    events: Events, movements: Movements, steps: Sequence[Step], waiting: set[str] | None, record_id: str | None
) -> Iterator[Event]:
    paths = movements.concerning(record_id) if record_id else None
    for step in reversed(steps):
        edits = step.edits if paths is None else {path: step.edits[path] for path in sorted(step.edits.keys() & paths)}
        if not edits:
            continue
        moved = [one for one in movements.of(replace(step, edits=edits)) if waiting is None or one.id in waiting]
        supersessions = (event for one in moved for event in events.supersessions(step, one))
        others = (event for one in moved for event in reversed(list(events.of(step, one))))
        for event in chain(supersessions, others):
            event.pending = waiting is not None
            if record_id in (None, event.id, event.superseded_by):
                yield event


def _waiting(store: Store) -> dict[str, set[str]]:
    """The tips of the proposals, each with the ids that it would still change. A squashed one keeps its commits."""
    return {
        tip: {change.id for change in proposal.changes}
        for proposal in proposals(store)
        for tip in filter(None, (store.remote(proposal.branch), store.local(proposal.branch)))
    }


def _resolve(store: Store, name: str, known: list[Known]) -> str:
    """A part of the graph also goes by its plain name."""
    ids = {one.id for one in known}
    if named := [key for kind in NODE_KINDS if (key := node_id(kind, name)) in ids and name not in ids]:
        return named[0]
    try:
        return resolve(name, known)
    except NotFound as error:
        try:
            elsewhere = resolve(name, known_in(everywhere(store), dismissed=False))
        except NotFound:
            raise error from None
        raise NotFound(
            f"{elsewhere} has no reviewed past here.", f"`kb log --pending {name}` shows all of it."
        ) from None
