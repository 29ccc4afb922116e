"""The options by which `kb spec new` and `kb spec context` are told of a feature."""

from pathlib import Path
from typing import Any

import click

from kb.base.text import printable
from kb.cli import options
from kb.cli.options import F
from kb.cli.progress import with_progress
from kb.cli.spec.places import located
from kb.spec.writing.drafting import DEFAULT_TOKENS
from kb.spec.writing.request import WHOLE_SYSTEM, Request, read_prd
from kb.spec.writing.survey import Survey, survey

_OPTIONS = (
    click.argument("title", default=""),
    click.option("--prd", type=click.Path(path_type=Path), metavar="FILE", help="The requirements, as text."),
    click.option("--service", "services", multiple=True, metavar="NAME", help="These services, and no others."),
    click.option("--pattern", metavar="NAME", help="The team's form to write in: an id, a folder or a family."),
    click.option("--existing", is_flag=True, help="Describe the system as it stands: all of it, without a title."),
    click.option(
        "--max-tokens",
        type=click.IntRange(1),
        default=DEFAULT_TOKENS,
        metavar="N",
        help=f"The most to send to a model. The default is {DEFAULT_TOKENS:,}.",
    ),
)
out_option = click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Write a copy for `kb spec save`."
)


def request_options(function: F) -> F:
    """Gives the command `max_tokens`, and the arguments of `surveyed`."""
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def surveyed(title: str, prd: Path | None, **others: Any) -> Survey:
    title = printable(" ".join(title.split())) or (WHOLE_SYSTEM if others["existing"] else "")
    request = Request(title, read_prd(located(prd)) if prd else "", **others)
    return survey(options.repository(), request, with_progress)
