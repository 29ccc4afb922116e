import click

from kb.cli import options, output
from kb.cli.spec.show import summary_of
from kb.spec.document import all_specs, approved_spec, broken_specs
from kb.store.store import Store


@click.command("list")
@options.json_option
def command(as_json: bool) -> None:
    """List the specs, approved or not."""
    store = Store(options.repository())
    specs, problems = all_specs(store), broken_specs(store)
    output.warn(problems)
    if as_json:
        output.print_json({"results": list(map(summary_of, specs)), "problems": problems})
        return
    for spec in specs:
        waiting = "changed since approval" if approved_spec(store, spec.id) else "pending"
        state = "approved" if spec.is_approved else output.styled(waiting, fg="yellow")
        facts = output.styled(" · ".join(filter(None, [spec.id, ", ".join(spec.header.services)])), dim=True)
        click.echo(f"{output.styled(spec.header.title, bold=True)}  {state}\n  {facts}")
    if not (specs or problems):
        output.say("There is no spec yet. `kb spec new TITLE` writes one.")
