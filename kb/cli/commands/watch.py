import datetime
import json

import click

from kb.cli import options, output
from kb.pipeline.watch.log import WARNING, Line, Log


@click.command("watch")
@click.option("--scan", is_flag=True, help="Also refresh the proposals as the source branch and the specs change.")
@click.option("--lexical", is_flag=True, help="Use no model, and fill in no vectors.")
@click.option("--json", "as_json", is_flag=True, help="Print each line of the log as JSON.")
def command(scan: bool, lexical: bool, as_json: bool) -> None:
    """Keep the caches current as files and refs change.

    Fills in vectors at low priority, and downloads the model as `kb index` does. It never pushes or fetches. Every
    answer is correct without it, but need not wait for an update with it.
    """
    from kb.pipeline.watch.watcher import watch
    from kb.spec.approved import propose_decisions_of_specs

    log = Log(_print_as_json if as_json else _print)
    watch(options.repository(), log, propose_decisions_of_specs, scans=scan, embeds=not lexical)


def _print(line: Line) -> None:
    if line.event == WARNING:
        output.warn([line.message])
    else:
        output.say(f"{datetime.datetime.now():%H:%M:%S} {line.message}")


def _print_as_json(line: Line) -> None:
    now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
    click.echo(json.dumps({"time": now, "event": line.event, "message": line.message, **line.facts}))
