"""What the commands that may call a model share: their options, and the account of what a run took."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from kb.base.text import counted
from kb.cli import output
from kb.cli.failures import COULD_NOT_RUN
from kb.cli.options import F

if TYPE_CHECKING:
    from kb.agents.caps import Cap
    from kb.agents.runtime import Runtime

dry_run_option = click.option("--dry-run", is_flag=True, help="Estimate the model's cost. Send and write nothing.")
max_cost_option = click.option(
    "--max-cost", type=click.FloatRange(0), metavar="DOLLARS", help="Stop before this run could cost more."
)
no_model_option = click.option("--no-model", is_flag=True, help="Call no model, even if one is configured.")


def spending_options(function: F) -> F:
    """Gives the command `dry_run`, `max_cost` and `no_model`."""
    return dry_run_option(max_cost_option(no_model_option(function)))


def limit_option(default: int) -> Callable[[F], F]:
    words = "Add no more once this many new records wait for review."
    return click.option("--limit", type=click.IntRange(0), default=default, show_default=True, help=words)


def print_usage(runtime: "Runtime | None") -> None:
    if runtime is None:
        return
    usage = runtime.usage
    parts = [counted(usage.calls, "model call")]
    if usage.calls:
        spent = amounts(usage.tokens, usage.cost, usage.unpriced_tokens)
        parts[0] += f", up to about {spent}" if runtime.dry_run else f", {spent}"
    if usage.cached:
        parts.append(f"{counted(usage.cached, 'answer')} from the cache")
    if usage.failed:
        parts.append(f"{counted(usage.failed, 'input')} failed")
    output.note(f"{'Estimate: ' if runtime.dry_run else ''}{'; '.join(parts)}.")
    output.warn(usage.warnings)
    if usage.stopped:
        output.warn([f"Stopped with {counted(usage.skipped, 'input')} left. {usage.stopped}"])


def exit_if_the_model_failed(runtime: "Runtime | None") -> None:
    if runtime and runtime.usage.could_not_run:
        raise click.exceptions.Exit(COULD_NOT_RUN)


def usage_json(runtime: "Runtime | None") -> dict[str, Any] | None:
    if runtime is None:
        return None
    usage = runtime.usage
    return asdict(usage) | {"tokens": usage.tokens, "cost": round(usage.cost, 6), "estimated": runtime.dry_run}


def spent_today(money: "Cap", tokens: "Cap") -> str:
    priced = f"{money.amount(money.spent)} of {money.amount(money.limit)}"
    unpriced = f"{int(tokens.spent):,} of {tokens.amount(tokens.limit)} at an unknown price"
    return priced if not tokens.spent else f"{priced}, and {unpriced}" if money.spent else unpriced


def amounts(tokens: int, cost: float, unpriced_tokens: int) -> str:
    from kb.agents.caps import dollars

    if unpriced_tokens and unpriced_tokens == tokens:
        return f"{counted(tokens, 'token')} at an unknown price"
    rest = f" and {counted(unpriced_tokens, 'token')} at an unknown price" if unpriced_tokens else ""
    return f"{counted(tokens, 'token')}, {dollars(cost)}{rest}"
