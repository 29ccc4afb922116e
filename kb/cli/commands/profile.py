from pathlib import Path

import click

from kb.agents.runtime import open_runtime
from kb.base.links import without_planted_link
from kb.cli import output
from kb.cli.options import json_option, unverified_option
from kb.cli.portfolio import finish, say_why_empty
from kb.cli.progress import with_progress
from kb.cli.spending import spending_options, usage_json
from kb.portfolio.profile import write_profile


@click.command("profile")
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="Keep it in FILE, not your data folder.")
@unverified_option
@spending_options
@json_option
@click.pass_obj
def command(
    folder: Path,
    out: Path | None,
    unverified: bool,
    dry_run: bool,
    max_cost: float | None,
    no_model: bool,
    as_json: bool,
) -> None:
    """Write your projects' highlights and industries as Markdown.

    Lines that you add, edit or delete in the file stay as you left them.
    """
    runtime = None if no_model else open_runtime(None, command="profile", dry_run=dry_run, max_cost=max_cost)
    path = without_planted_link(folder / out) if out else None
    profile = write_profile(runtime, path, unverified=unverified, dry=dry_run, progress=with_progress)
    portfolio = profile.portfolio
    output.warn_briefly(portfolio.problems, "`--json` lists them.")
    if as_json:
        rest = {"problems": portfolio.problems, "notes": profile.notes, "usage": usage_json(runtime)}
        output.print_json({"markdown": profile.markdown, "file": str(profile.path), "changed": profile.changed, **rest})
    elif not profile.markdown:
        say_why_empty(portfolio, "All the records are unverified. `kb profile --unverified` takes them.")
    else:
        if out is None:
            output.say(profile.markdown)
        verb = "No change in" if not profile.changed else "A run would write" if dry_run else "Wrote"
        output.note(f"{verb} {profile.path}.")
    for note in profile.notes:
        output.note(note)
    finish(portfolio, runtime)
