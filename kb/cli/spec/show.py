from pathlib import Path
from typing import Any

import click

from kb.base.errors import KbError
from kb.cli import completing, options, output
from kb.cli.spec.places import located, spec_or_file
from kb.cli.spec.request import out_option
from kb.spec.document import Spec, approved_spec, open_spec
from kb.spec.editing import write_copy
from kb.store.store import Store


@click.command("show")
@click.argument("name", metavar="SPEC", shell_complete=completing.specs)
@click.option("--approved", is_flag=True, help="The reviewed version, even if a newer one waits.")
@out_option
@options.json_option
def command(name: str, approved: bool, out: Path | None, as_json: bool) -> None:
    """Print a spec, or copy it to a file for editing."""
    store = Store(options.repository())
    newest = open_spec(store, spec_or_file(name))
    spec = approved_spec(store, newest.id) if approved else newest
    if spec is None:
        raise KbError(f"No version of {newest.id} has been approved.", "Leave out --approved.")
    if out:
        write_copy(store, spec, located(out))
        output.note(f"Edit {out}, and then run `kb spec save {out}`.")
    if as_json:
        output.print_json(as_json_of(spec))
    elif not out:
        output.say(spec.text.rstrip())
        output.warn([] if spec.is_approved else ["This version has not been approved."])


def summary_of(spec: Spec) -> dict[str, Any]:
    header = spec.header
    facts = {"title": header.title, "services": header.services, "cites": header.cites}
    return {"id": spec.id, "file": spec.file, **facts, "pending": not spec.is_approved}


def as_json_of(spec: Spec) -> dict[str, Any]:
    return summary_of(spec) | {"text": spec.text}
