from typing import Any

import click

from kb.base.text import counted
from kb.cli import options, output
from kb.cli.call_graph import problems_as_json, warn
from kb.cli.progress import with_progress
from kb.index.building import CACHES, Build


@click.command("index")
@click.option("--only", type=options.choice(CACHES), help="Leave the other caches as they are.")
@click.option("--rebuild", is_flag=True, help="Start again from the files.")
@click.option("--pending", is_flag=True, help="Also cover records that are not reviewed yet.")
@options.json_option
def command(only: str | None, rebuild: bool, pending: bool, as_json: bool) -> None:
    """Add vectors, so that search finds paraphrases.

    The first run downloads a small model (23 MB). The indexes of words and of symbols are brought up to date too, but
    need no such step: each command that reads them does that.
    """
    build = Build(options.repository(), with_progress, _announce_download, only, rebuild)
    records = build.records(pending=pending)
    output.warn(records.get("problems", []))
    code = build.code()
    warn(unread := code.get("problems", []))
    result = records | code
    result["problems"] = [*records.get("problems", []), *problems_as_json(unread)]
    if as_json:
        output.print_json(result)
        return
    if "records" in result:
        output.say(_records_summary(result))
    if "symbols" in result:
        output.say(f"Indexed {counted(result['symbols'], 'symbol')} in {counted(result['files'], 'file')} of code.")
    if "code_words_embedded" in result:
        output.say(f"All the code has vectors, with {counted(result['code_words_embedded'], 'word')} newly embedded.")


def _announce_download(model: str) -> None:
    output.note(f"Fetching the model {model}, once.")


def _records_summary(result: dict[str, Any]) -> str:
    if not result["records"]:
        return "There are no reviewed records to index yet. `kb scan` and `kb review` make some."
    vectors = (
        f", {result['embedded']:,} of them newly embedded with {result['embedding_model']}"
        if result["embedded"]
        else ""
    )
    return f"Indexed {counted(result['records'], 'record')}{vectors}."
