import click

from kb.cli import options, output
from kb.review.workflows.forges import FORGES
from kb.review.workflows.requirement import EXAMPLE
from kb.review.workflows.writing import Choices, write_workflows


@click.group("ci")
def command() -> None:
    """Set up the jobs that propose knowledge and check pull requests."""


@command.command("init")
@click.argument("forge", type=options.choice(tuple(FORGES)), required=False)
@click.option("--install", "requirement", metavar="REQUIREMENT", help=f"Where the jobs get kb: {EXAMPLE}.")
@click.option("--owner", "owners", metavar="@NAME", multiple=True, help="A user or team that reviews the knowledge.")
@click.option("--hub", is_flag=True, help="Add a job that joins the graphs of the linked repositories.")
@click.option("--pages", is_flag=True, help="Add a job that publishes the web view. Pages may be public.")
@click.option("--force", is_flag=True, help="Replace files that differ from what kb would write.")
@options.offline_option
@options.json_option
def init(
    forge: str | None,
    requirement: str | None,
    owners: tuple[str, ...],
    hub: bool,
    pages: bool,
    force: bool,
    offline: bool,
    as_json: bool,
) -> None:
    """Write workflows for GitHub Actions or GitLab CI. The remote says which, unless you do.

    The code's go into the working tree, for you to commit. The knowledge branch gets its own, and a CODEOWNERS.
    Nothing is pushed.
    """
    written = write_workflows(options.repository(), Choices(forge, requirement, owners, force, offline, hub, pages))
    output.warn(written.warnings)
    if as_json:
        output.print_json(vars(written))
        return
    for file in written.files:
        where = f" on {file.branch}" if file.branch else ""
        output.say(f"{file.state:<9} {file.path}{where}")
    if written.requirement:
        output.say(f"The jobs install {written.requirement}")
    output.say("\nNext:")
    for step in written.next_steps:
        output.say(f"  - {step}")
