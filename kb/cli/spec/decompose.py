from pathlib import Path

import click
from msgspec.structs import asdict

from kb.agents.runtime import open_runtime
from kb.base.errors import KbError, Unreadable
from kb.base.text import counted
from kb.cli import completing, options, output
from kb.cli.progress import with_progress
from kb.cli.spec.places import located, spec_or_file
from kb.cli.spending import print_usage, spending_options, usage_json
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.spec.checking.draft import failure, open_draft
from kb.spec.checking.reality import open_reality
from kb.spec.tasks.decomposing import decompose, store_tasks
from kb.spec.tasks.planning import as_yaml
from kb.store.store import Store
from kb.store.transaction import Writer


@click.command("decompose")
@click.argument("name", metavar="SPEC|FILE", shell_complete=completing.specs_or_files)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Write the YAML there.")
@click.option("--force", is_flag=True, help="Replace tasks that a person edited, or that a model drafted.")
@spending_options
@options.json_option
def command(
    name: str, out: Path | None, force: bool, dry_run: bool, max_cost: float | None, no_model: bool, as_json: bool
) -> None:
    """Break a spec into tasks, and store them in it for review.

    Contracts and schemas come before providers, and providers before their callers. A FILE is only read.
    """
    repository, name, out = options.repository(), spec_or_file(name), out and located(out)
    catalog = Catalog(Store(repository), REVIEWED)
    if out and out.resolve() == Path(name).resolve():
        raise KbError(f"--out would write over {name} itself.", "Name another file.")
    runtime = (
        None if no_model else open_runtime(repository, command="spec decompose", dry_run=dry_run, max_cost=max_cost)
    )
    try:
        draft = open_draft(catalog.store, name)
        with open_reality(catalog, with_progress) as reality:
            done = decompose(draft, reality, runtime, force=force)
        spec, yaml, stored = draft.spec, done.yaml, False
        if spec and yaml and not dry_run:
            stored = Writer(repository).run(lambda store: store_tasks(store, spec, yaml))
    except Unreadable as error:
        raise failure(name, error) from error
    output.warn([*done.notes, *catalog.problems])
    print_usage(runtime)
    tracks = {task.track: [one.id for one in done.tasks if one.track == task.track] for task in done.tasks}
    if out and not dry_run:
        try:
            out.write_text(as_yaml(done.tasks), encoding="utf-8")
        except OSError as error:
            hints = ["The spec has the tasks."] if stored else []
            raise KbError(f"Cannot write {out}: {error.strerror}.", *hints) from error
    if as_json:
        listed = {"tasks": list(map(asdict, done.tasks)), "tracks": tracks, "stored": stored, "notes": done.notes}
        output.print_json({"id": spec and spec.id, **listed, "usage": usage_json(runtime)})
        return
    if not out:
        output.say(as_yaml(done.tasks).rstrip())
    fate = " They are in the spec, and wait for review." if stored else ""
    output.note(f"{counted(len(done.tasks), 'task')} in {counted(len(tracks), 'track')}.{fate}")
