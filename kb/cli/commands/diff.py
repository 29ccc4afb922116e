import click

from kb.cli import options, output
from kb.cli.changed_fields import in_full
from kb.cli.output import styled
from kb.query.history.diff import DecisionChange, EdgeChange, NodeChange, Side, diff
from kb.store.store import Store

_COLOURS = {"added": "green", "removed": "red", "dismissed": "red"}


@click.command("diff")
@click.argument("first", metavar="[A", required=False)
@click.argument("second", metavar="[B]]", required=False)
@click.option("--pending", is_flag=True, help="Compare with what is proposed, in place of B.")
@options.json_option
def command(first: str | None, second: str | None, pending: bool, as_json: bool) -> None:
    """Show how decisions and the graph changed from A to B.

    Each is a date, or a commit or tag of the knowledge or of the code. B is now unless given. With neither, shows
    the latest change.
    """
    if first and not second and ".." in first:
        first, _, second = first.partition("..")
    result = diff(Store(options.repository()), first, second, pending=pending)
    output.warn(result.problems)
    if as_json:
        output.print_json(result._asdict())
        return
    span = f"from {_moment(result.before)} to {_moment(result.after)}"
    titles = {one.id: one.number or one.title for one in result.decisions}
    sections = {
        "Decisions": [_decision(one, titles) for one in result.decisions if one.kind == "decision"],
        "Other records": [_decision(one, titles) for one in result.decisions if one.kind != "decision"],
        "Nodes": [_node(one) for one in result.nodes],
        "Edges": [_edge(one) for one in result.edges],
    }
    output.note(f"Changes {span}:" if any(sections.values()) else f"Nothing changed {span}.")
    for title, rows in sections.items():
        if rows:
            click.echo("\n".join([styled(title, bold=True), *rows]))


def _moment(side: Side) -> str:
    if side.commit and side.date:
        return f"{side.commit[:8]} ({side.date.astimezone():%Y-%m-%d}{'' if side.reviewed else ', not reviewed'})"
    return "the beginning" if side.reviewed else "what is proposed"


def _decision(one: DecisionChange, titles: dict[str, str]) -> str:
    details = [
        *(f"superseded by {titles.get(key, key)}" for key in one.superseded_by),
        *(in_full(field) for field in one.fields if field.name != "rules"),
        *(f"no longer forbids {rule}" for rule in one.rules_removed),
        *(f"now forbids {rule}" for rule in one.rules_added),
        *filter(None, [one.reason]),
    ]
    standing = one.status if one.kind == "decision" else one.kind
    return _row(one.change, one.title, " · ".join([standing, one.number or one.id]), details)


def _node(one: NodeChange) -> str:
    return _row(one.change, one.name, one.kind, [*map(in_full, one.fields), *filter(None, [one.reason])])


def _edge(one: EdgeChange) -> str:
    words = f"{one.source} {one.kind.replace('_', ' ')} {one.to}"
    return _row(one.change, words, ", ".join(one.topics), list(map(in_full, one.fields)))


def _row(change: str, name: str, facts: str, details: list[str]) -> str:
    verb = styled(change.ljust(10), fg=_COLOURS.get(change, "yellow"))
    heading = f"  {verb} {styled(name)}" + (f"  {styled(facts, dim=True)}" if facts else "")
    return "\n".join([heading, *(f"{'':15}{styled(' '.join(detail.split()))}" for detail in details)])
