"""How commands report what they wrote to the knowledge."""

from collections.abc import Sequence

from kb.cli import output
from kb.store.authoring import Written


def report(verb: str, written: Sequence[Written], as_json: bool) -> None:
    if as_json:
        output.print_json({"results": [record._asdict() for record in written]})
        return
    for record in written:
        output.say(f"{verb} {record.id} on {record.branch}{', where it waits for review' if record.pending else ''}.")
        if record.file is None:
            output.say("It comes back when the command that found it next runs.")
