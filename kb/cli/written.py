"""How commands write to the knowledge, and report what they wrote."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from kb.base.repository import Repository
from kb.cli import output
from kb.store.authoring import Written
from kb.store.store import Store
from kb.store.transaction import Writer

T = TypeVar("T")


def write(repository: Repository, action: Callable[[Store], T]) -> T:
    """Getting the branch ready may merge the remote's. What that overruled is told even if the action then fails."""
    writer = Writer(repository)
    try:
        return writer.run(action)
    finally:
        writer.repository.warn(writer.prepared.warnings)


def report(verb: str, written: Sequence[Written], as_json: bool) -> None:
    if as_json:
        output.print_json({"results": [record._asdict() for record in written]})
        return
    for record in written:
        output.say(f"{verb} {record.id} on {record.branch}{', where it waits for review' if record.pending else ''}.")
        if record.file is None:
            output.say("It comes back when the command that found it next runs.")
