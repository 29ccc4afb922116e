"""What the commands of the personal layer say alike."""

from typing import TYPE_CHECKING

import click

from kb.cli import output
from kb.cli.failures import COULD_NOT_RUN
from kb.cli.spending import exit_if_the_model_failed, print_usage
from kb.portfolio.projects import Portfolio

if TYPE_CHECKING:
    from kb.agents.runtime import Runtime


def say_why_empty(portfolio: Portfolio, otherwise: str) -> None:
    if not portfolio.names:
        output.say("You have listed no project. `kb projects add PATH` adds one.")
    elif not portfolio.by_reference and portfolio.missing:
        output.say("No project could be read. `kb projects list` shows their state.")
    elif not portfolio.by_reference:
        output.say("Your projects have no reviewed records. Run `kb scan` and `kb review` in each.")
    else:
        output.say(otherwise)


def finish(portfolio: Portfolio, runtime: "Runtime | None" = None) -> None:
    print_usage(runtime)
    exit_if_the_model_failed(runtime)
    if portfolio.missing and not portfolio.digests:
        raise click.exceptions.Exit(COULD_NOT_RUN)
