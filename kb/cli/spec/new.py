from pathlib import Path
from typing import Any

import click

from kb.agents.runtime import open_runtime
from kb.cli import options, output
from kb.cli.spec.places import located
from kb.cli.spec.request import out_option, request_options, surveyed
from kb.cli.spec.show import as_json_of
from kb.cli.spending import print_usage, spending_options, usage_json
from kb.spec.editing import write_copy
from kb.spec.writing.proposing import Written, write_spec
from kb.store.store import Store


@click.command("new")
@request_options
@out_option
@spending_options
@options.json_option
def command(
    max_tokens: int,
    out: Path | None,
    dry_run: bool,
    max_cost: float | None,
    no_model: bool,
    as_json: bool,
    **request: Any,
) -> None:
    """Write a design for a feature, and propose it for review.

    The same title, or the spec's id, writes it again from today's knowledge. Every section that a person edited stays.
    """
    repository = options.repository()
    runtime = None if no_model else open_runtime(repository, command="spec", dry_run=dry_run, max_cost=max_cost)
    survey = surveyed(**request)
    written = write_spec(survey, runtime, max_tokens, dry_run=dry_run)
    output.warn(survey.notes)
    store = Store(repository)
    if out and not dry_run:
        write_copy(store, written.spec, located(out))
    if as_json:
        sections = {name: [one[3:] for one in getattr(written, name)] for name in ("open", "drafted", "kept")}
        account = {"changed": written.is_changed, "notes": survey.notes, "usage": usage_json(runtime)}
        output.print_json(as_json_of(written.spec) | sections | account)
    else:
        if dry_run or not out:
            output.say(written.spec.text)
        _report(written, store, out, dry_run=dry_run)
    print_usage(runtime)


def _report(written: Written, store: Store, out: Path | None, *, dry_run: bool) -> None:
    spec = written.spec
    state = "is approved" if spec.is_approved else "waits for review"
    news = f"Wrote {spec.id}, which {state}." if written.is_changed else f"{spec.id} is unchanged, and {state}."
    output.note("This is a dry run. Nothing was written." if dry_run else news)
    groups = {"Questions for you": written.open, "Drafted by a model": written.drafted, "Kept as edited": written.kept}
    for label, headings in groups.items():
        if headings:
            output.note(f"{label}: {', '.join(heading[3:] for heading in headings)}.")
    if not (dry_run or spec.is_approved):
        edit = f"edit {out} and run `kb spec save {out}`" if out else f"`kb edit {spec.id}`"
        output.note(f"Next: {edit}, then `kb {'propose' if store.by_pull_request else f'approve {spec.id}'}`.")
