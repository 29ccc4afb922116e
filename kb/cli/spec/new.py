import click

from kb.cli import options, output
from kb.spec.document import CONSTRAINTS
from kb.spec.proposing import id_for, propose
from kb.store.transaction import Writer


@click.command("new")
@click.argument("title")
@options.json_option
def command(title: str, as_json: bool) -> None:
    """Write a design for a feature, and propose it for review."""
    fields = {"title": title, CONSTRAINTS: "What must this design respect?"}
    spec = Writer(options.repository()).run(lambda store: propose(store, id_for(title), fields))
    if as_json:
        output.print_json({"id": spec.id, "text": spec.text})
    else:
        output.say(spec.text)
