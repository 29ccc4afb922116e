"""Options that several commands share."""

import datetime
from collections.abc import Callable
from typing import Any, TypeVar

import click

from kb.base.repository import NoRepository, Repository
from kb.cli import completing, output
from kb.records.vocabulary import GROUNDINGS, KINDS, SCOPES, STATUSES

F = TypeVar("F", bound=Callable[..., Any])

# A kind that only `search` has.
CODE = "code"


class _Day(click.ParamType[datetime.date]):
    """A day, a month or a year, as its first day or as its last."""

    name = "date"

    def __init__(self, *, last: bool) -> None:
        self._endings = ("", "-31", "-30", "-29", "-28", "-12-31") if last else ("", "-01", "-01-01")

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime.date:
        for ending in self._endings:
            try:
                return datetime.date.fromisoformat(f"{value}{ending}")
            except ValueError:
                continue
        raise click.BadParameter(f"{value!r} is not a date. Write YYYY-MM-DD, YYYY-MM or YYYY.", ctx, param)


def repository() -> Repository:
    """The repository that the command runs in, after `-C`."""
    found = Repository(click.get_current_context().obj)
    found.warn = output.warning_once()
    return found


def repository_if_any() -> Repository | None:
    try:
        return repository()
    except NoRepository:
        return None


def choice(values: tuple[str, ...]) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


def _all_of(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def kind_option(*others: str) -> Callable[[F], F]:
    kinds = (*KINDS, *others)
    return click.option("--kind", type=choice(kinds), multiple=True, metavar="KIND", help=f"{', '.join(kinds)}.")


json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
unverified_option = click.option(
    "--unverified", is_flag=True, help="Add records from a model or from outside the team."
)
offline_option = click.option("--offline", is_flag=True, help="Do not ask the remote whether it has the branch.")

scope_options = _all_of(
    click.option("--pending", is_flag=True, help="Add records that are not reviewed yet."),
    click.option("--at", metavar="REV|DATE", help="Answer as of that commit or day."),
)

_other_filters = _all_of(
    click.option("--status", type=choice(STATUSES), multiple=True, metavar="STATUS", help=f"{', '.join(STATUSES)}."),
    click.option("--service", multiple=True, metavar="NAME", help="Only records for this service or folder."),
    click.option("--tag", multiple=True, metavar="TAG", help="Only records with this tag."),
    click.option("--scope", type=choice(SCOPES), multiple=True, metavar="SCOPE", help=f"{', '.join(SCOPES)}."),
    click.option(
        "--grounding",
        type=choice(GROUNDINGS),
        multiple=True,
        metavar="NAME",
        help=f"{', '.join(GROUNDINGS)}. The last two are left out unless named.",
    ),
    click.option("--since", type=_Day(last=False), help="Only records from this day, month or year on."),
    click.option("--until", type=_Day(last=True), help="Only records up to this day, month or year."),
    click.option("--current", is_flag=True, help="Only decisions that still hold."),
    click.option("--stale", is_flag=True, help="Only records whose source is gone or has changed."),
)

filter_options = _all_of(kind_option(), _other_filters)
search_filter_options = _all_of(kind_option(CODE), _other_filters)

selection_options = _all_of(
    click.argument("names", metavar="[ID]...", nargs=-1, shell_complete=completing.ids_and_nodes),
    kind_option(),
    click.option("--source", multiple=True, metavar="PATTERN", help="Only records from these files or folders."),
)
