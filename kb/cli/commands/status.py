import click

from kb.base.text import counted
from kb.base.user_settings import load_user_settings
from kb.check.hook.status import hook_status
from kb.cli import options, output
from kb.cli.output import styled
from kb.query.status import Status, status
from kb.store.store import Store

# What each cache counts, and what brings it up to date.
_CACHES = {
    "lexical": ("record", "the next search updates it"),
    "vectors": ("record", "`kb index` adds them"),
    "code": ("file", "the next search of code updates it"),
    "code_vectors": ("word", "`kb index` adds them"),
}


@click.command("status")
@click.option("--at", metavar="REV|DATE", help="Answer as of that commit or day.")
@click.option("--verbose", "-v", is_flag=True, help="Also break each kind down by scope and by grounding.")
@options.json_option
def command(at: str | None, verbose: bool, as_json: bool) -> None:
    """Show what is known, what waits, and what needs attention."""
    repository = options.repository()
    report, hook = status(Store(repository), at), None if at or not repository.top else hook_status(repository)
    output.warn([*report.problems, *report.notes, *(hook.warnings if hook else ())])
    chat_model = None if at else load_user_settings().model
    if as_json:
        hook_json = hook and {"active": hook.active, "reason": hook.reason}
        output.print_json(vars(report) | {"hook": hook_json, "chat_model": chat_model})
        return
    rows = _rows(report)
    if chat_model:
        rows["chat model"] = f"{chat_model} (`kb runs`)"
    if hook:
        rows["hook"] = f"{hook}. {hook.hint or ''}".strip()
    for label, text in rows.items():
        click.echo(f"{styled(label.ljust(12), dim=True)}{styled(text)}")
    if verbose and report.by_kind:
        output.say()
        for kind, counts in report.by_kind.items():
            click.echo(f"{styled(kind.ljust(15), dim=True)}{_tally(counts['scope'])}; {_tally(counts['grounding'])}")


def _rows(report: Status) -> dict[str, str]:
    source = f", from {report.source_branch}" if report.source_branch else ""
    rows = {
        "branch": f"{report.branch} at {(report.commit or 'nothing')[:12]}{source}, {report.review} review",
        "records": f"{report.records:,}",
    }
    for name, counts in report.counts.items():
        if counts:
            rows[f"  {name}"] = _tally(counts)
    rows |= {
        "pending": _amount(report.pending, "kb review"),
        "dismissed": _amount(report.dismissed, "kb list --dismissed"),
        "stale": _amount(len(report.stale), "kb list --stale"),
        "broken": _amount(len(report.problems), "kb validate"),
    }
    if report.at:
        return {label: text for label, text in rows.items() if label != "pending"}
    if report.uncommitted:
        rows["uncommitted"] = f"{counted(len(report.uncommitted), 'file')} in .knowledge/; readers see only commits"
    for name, cache in report.caches.items():
        unit, remedy = _CACHES[name]
        lacks = f", {counted(cache.behind, unit)} to go; {remedy}" if cache.behind else ""
        rows[name.replace("code_", "  ")] = f"{cache.state}{lacks}"
    return rows | {"model": report.embedding_model}


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {value}" for value, count in counts.items())


def _amount(count: int, where_to_look: str) -> str:
    return f"{count:,} (`{where_to_look}`)" if count else "0"
