from pathlib import Path

import click

from kb.cli import options, output
from kb.cli.spec.places import located
from kb.cli.spec.show import summary_of
from kb.records.fields import label
from kb.spec.editing import save_copy
from kb.store.transaction import Writer


@click.command("save")
@click.argument("file", type=click.Path(path_type=Path))
@options.json_option
def command(file: Path, as_json: bool) -> None:
    """Propose your edits to a copy that `--out` wrote."""
    spec, fields = Writer(options.repository()).run(lambda store: save_copy(store, located(file)))
    changed = [label(name).removeprefix("## ") for name in fields]
    if as_json:
        output.print_json(summary_of(spec) | {"changed": bool(changed), "sections": changed})
    elif changed:
        state = "is as approved" if spec.is_approved else "waits for review"
        output.say(f"Saved {', '.join(changed)}. {spec.id} {state}.")
    else:
        output.say("No section or key was changed.")
