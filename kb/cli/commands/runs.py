from collections.abc import Sequence
from dataclasses import asdict

import click

from kb.agents.audit import project_of
from kb.agents.caps import daily_warning, dollars
from kb.agents.history import PastCall, PastRun, find_run, recent_runs, todays_caps
from kb.base.user_settings import load_user_settings
from kb.cli import options, output
from kb.cli.output import styled
from kb.cli.spending import amounts, spent_today

_RUN_COLUMNS = ("run", "started", "command", "model", "calls", "cached", "failed", "tokens", "cost", "outcome")
_CALL_COLUMNS = ("started", "agent", "model", "in", "out", "cost", "seconds", "result")
_NUMBERS = ("calls", "cached", "failed", "tokens", "cost", "in", "out", "seconds")


@click.command("runs")
@click.argument("name", metavar="[RUN]", required=False)
@click.option("--all", "everywhere", is_flag=True, help="The runs of all your projects.")
@click.option("-n", "count", type=click.IntRange(0), default=20, show_default=True, help="The most runs; 0 is all.")
@options.json_option
def command(name: str | None, everywhere: bool, count: int, as_json: bool) -> None:
    """Show the runs that used a chat model, and what they cost.

    The newest comes first. With RUN, an id or the start of one, it shows each call of that run.
    """
    if name is not None:
        _show_run(*find_run(name), as_json)
    else:
        _list_runs(None if everywhere else project_of(options.repository()), count, as_json)


def _list_runs(project: str | None, count: int, as_json: bool) -> None:
    settings, runs = load_user_settings(), recent_runs(project, count and count + 1)
    runs, more = runs[: count or None], 0 < count < len(runs)
    money, tokens = caps = todays_caps(settings)
    output.warn(filter(None, (daily_warning(cap, settings) for cap in caps)))
    if as_json:
        today = {"cost": round(money.spent, 6), "max_cost": money.limit}
        today |= {"unpriced_tokens": tokens.spent, "max_tokens": tokens.limit}
        output.print_json({"runs": runs, "more": more, "today": today})
        return
    if runs:
        columns = _RUN_COLUMNS if project else (*_RUN_COLUMNS, "project")
        _print_table(columns, [_run_cells(run)[: len(columns)] for run in runs])
    else:
        output.note("No run has used a chat model here." if project else "No run has used a chat model.")
    if runs or settings.model:
        output.say(f"Today, in all projects: {spent_today(money, tokens)}.")
    else:
        output.note("None is configured. Name one with `kb config model NAME`.")
    if more:
        output.note("There are older runs. `-n 0` shows all.")


def _show_run(run: PastRun, calls: list[PastCall], as_json: bool) -> None:
    if as_json:
        output.print_json({"run": asdict(run), "calls": calls})
        return
    rows = {
        "run": f"{run.id}, {run.command}, {run.started:%Y-%m-%d %H:%M}",
        "project": run.project or "none",
        "outcome": f"{run.outcome}. {run.stopped}" if run.outcome == "stopped" else run.outcome,
        "inputs": f"{run.answered:,} answered ({run.cached:,} cached), {run.failed:,} failed, {run.skipped:,} left",
        "spent": amounts(run.input_tokens + run.output_tokens, run.cost, run.unpriced_tokens),
    }
    for label, text in rows.items():
        click.echo(f"{styled(label.ljust(9), dim=True)}{styled(text)}")
    if calls:
        output.say()
        _print_table(_CALL_COLUMNS, [_call_cells(call) for call in calls])


def _run_cells(run: PastRun) -> list[str]:
    tokens = run.input_tokens + run.output_tokens
    cost = dollars(run.cost) if not run.unpriced_tokens else f"{dollars(run.cost)}+?" if run.cost else "?"
    counts = (f"{number:,}" for number in (run.calls, run.cached, run.failed, tokens))
    models = ",".join(run.models) or "-"
    return [
        run.id,
        f"{run.started:%Y-%m-%d %H:%M}",
        run.command,
        models,
        *counts,
        cost,
        run.outcome,
        run.project or "-",
    ]


def _call_cells(call: PastCall) -> list[str]:
    return [
        f"{call.started:%H:%M:%S}",
        f"{call.agent} v{call.version}",
        call.model,
        f"{call.input_tokens:,}",
        f"{call.output_tokens:,}",
        "?" if call.cost is None else dollars(call.cost),
        "-" if call.seconds is None else f"{call.seconds:.1f}",
        call.result,
    ]


def _print_table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, cells)) for cells in zip(columns, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        sized = zip(columns, cells, widths, strict=True)
        return "  ".join(cell.rjust(size) if name in _NUMBERS else cell.ljust(size) for name, cell, size in sized)

    click.echo(styled(line(columns).rstrip(), dim=True))
    for row in rows:
        output.say(line(row).rstrip())
