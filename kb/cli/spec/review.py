import click

from kb.agents.runtime import open_runtime
from kb.base.errors import KbError, Unreadable
from kb.cli import completing, options, output
from kb.cli.progress import with_progress
from kb.cli.spec.findings import report
from kb.cli.spec.places import spec_or_file
from kb.cli.spending import print_usage, spending_options, usage_json
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.spec.checking.draft import failure, open_draft
from kb.spec.checking.reality import open_reality
from kb.spec.checking.review import review
from kb.store.store import Store


@click.command("review")
@click.argument("name", metavar="SPEC|FILE", shell_complete=completing.specs_or_files)
@spending_options
@options.json_option
def command(name: str, dry_run: bool, max_cost: float | None, no_model: bool, as_json: bool) -> int:
    """Hold a spec's claims against the graph, the code, the rules and the decisions.

    The exit status is 1 if it finds anything. A model, if one is set, adds findings whose quotes are checked.
    """
    repository = options.repository()
    catalog = Catalog(Store(repository), REVIEWED)
    runtime = None if no_model else open_runtime(repository, command="spec review", dry_run=dry_run, max_cost=max_cost)
    try:
        draft = open_draft(catalog.store, spec_or_file(name))
        with open_reality(catalog, with_progress) as reality:
            done = review(draft, reality, runtime)
    except Unreadable as error:
        raise failure(name, error) from error
    output.warn([*done.notes, *done.problems])
    print_usage(runtime)
    more = {"notes": done.notes, "problems": done.problems, "usage": usage_json(runtime)}
    status = report({draft.file: done.findings}, as_json, **more)
    if done.unread and not status:
        raise KbError(f"The model did not review it. {done.unread[0]}", "Try again, or add --no-model.")
    output.warn(f"The model did not read a part. {reason}" for reason in done.unread)
    return status
