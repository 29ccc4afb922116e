from collections.abc import Callable
from typing import Any

import click

from kb.base.text import counted
from kb.check.change import Change
from kb.check.data import finding_as_json, rule_as_json
from kb.check.editing import RuleEditor
from kb.check.kinds.edge_matching import unknown_targets
from kb.check.listing import listed_rules, listed_waivers
from kb.check.rulebook import rules_in_force
from kb.check.rules import Rule
from kb.check.verdict import Verdict
from kb.cli import completing, options, output
from kb.cli.output import styled
from kb.cli.progress import with_progress
from kb.cli.verdicts import print_places
from kb.cli.written import report
from kb.index.catalog import Catalog
from kb.index.scope import Scope
from kb.store.store import Store
from kb.store.transaction import Writer


@click.group("rule")
def command() -> None:
    """Attach rules to decisions, and list rules and waivers."""


def _forbids(kind: str, metavar: str, meaning: str) -> Callable[[Any], Any]:
    return click.option(f"--forbid-{kind}", metavar=metavar, multiple=True, help=meaning)


@command.command("add")
@click.argument("name", metavar="ID", shell_complete=completing.ids)
@_forbids("import", "MODULE", "A module, with all that is inside it.")
@_forbids("dependency", "NAME", "A package in a manifest.")
@_forbids("pattern", "REGEX", "A regular expression, matched within each line.")
@_forbids("edge", "'A -> B'", "A connection in the graph, or its target alone.")
@click.option("--applies-to", metavar="PATTERN", multiple=True, help="Its paths, if not the decision's.")
@click.option("--except", "exceptions", metavar="PATTERN", multiple=True, help="Paths that are exempt.")
@click.option("--hint", metavar="TEXT", help="What to do instead.")
@click.option("--dry-run", is_flag=True, help="Only show what it matches.")
@options.json_option
def add(
    name: str, exceptions: tuple[str, ...], hint: str | None, dry_run: bool, as_json: bool, **lists: tuple[str, ...]
) -> None:
    """Attach a rule to a decision, and show what it matches today."""
    given = {key: list(values) for key, values in lists.items() if values}
    forbidden = {key: values if values[1:] else values[0] for key, values in given.items() if key != "applies_to"}
    if not forbidden:
        raise click.UsageError("Say what the rule forbids, with one of the --forbid options.")
    rest = {"applies_to": given.get("applies_to"), "except": list(exceptions), "hint": hint}
    rule = forbidden | {key: value for key, value in rest.items() if value}
    repository = options.repository()
    editor = RuleEditor(Store(repository), name)
    rules, change = editor.compiled(rule), Change.everything(repository)
    change.progress = with_progress
    today = Verdict(change, rules_in_force(repository)._replace(rules=rules, problems=[]))
    written = None if dry_run else Writer(repository).run(lambda store: RuleEditor(store, name).add(rule))
    output.warn(f"the code has nothing called {name} today" for name in unknown_targets(rules, change))
    output.warn([*today.unchecked, *([f"the rule is not in force, because {editor.idle}"] if editor.idle else [])])
    if as_json:
        results = [written._asdict()] if written else []
        output.print_json({"results": results, "matches": list(map(finding_as_json, today.violations))})
        return
    for trial in today.trials:
        found = [finding for finding in today.violations if finding.rule == trial.rule]
        output.say(f"Forbids {_described(trial.rule)}.")
        output.say(
            f"Today that is broken in {counted(len(found), 'place')}, in {counted(trial.examined, 'file')} read."
        )
        print_places(found)
    if today.unchecked and "applies_to" not in rule and rules[0].applies_to:
        output.say("Those paths are the decision's own. Give the rule others with --applies-to.")
    if today.violations:
        output.say("Only new violations stop a commit. `kb check --all` lists these again.")
    report("Updated", [written] if written else [], as_json=False)


@command.command("remove")
@click.argument("name", metavar="ID", shell_complete=completing.ids)
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@options.json_option
def remove(name: str, targets: tuple[str, ...], as_json: bool) -> None:
    """Take rules off a decision. A TARGET is what one forbids, as `kb rule list` shows it."""
    report(
        "Updated", [Writer(options.repository()).run(lambda store: RuleEditor(store, name).remove(targets))], as_json
    )


@command.command("list")
@click.argument("name", metavar="[ID]", required=False, shell_complete=completing.ids)
@options.scope_options
@options.json_option
def list_rules(name: str | None, pending: bool, at: str | None, as_json: bool) -> None:
    """List the rules, and say which are not in force."""
    catalog = Catalog(Store(options.repository()), Scope(pending, at))
    rows = list(listed_rules(catalog, name))
    output.warn([*catalog.problems, *catalog.notes])
    if as_json:
        results = [{**rule_as_json(rule), "in_force": not why, "reason": why} for rule, why in rows]
        output.print_json({"results": results, "problems": catalog.problems})
        return
    for index, (rule, why) in enumerate(rows):
        if not index or rows[index - 1][0].decision != rule.decision:
            click.echo(f"{styled(rule.decision.title, bold=True)}  {styled(rule.decision.id, dim=True)}")
        click.echo(f"  {styled(_described(rule))}" + (styled(f"  (not in force: {why})", fg="yellow") if why else ""))
    if not rows:
        output.say(f"{f'{name} has' if name else 'There are'} no rules. `kb rule add` attaches one to a decision.")


@command.command("waivers")
@options.json_option
def waivers(as_json: bool) -> None:
    """List the comments that waive a rule, and say which have no effect."""
    repository = options.repository()
    Store(repository).require_tip()
    change = Change.everything(repository)
    change.progress = with_progress
    verdict = Verdict(change, rules_in_force(repository))
    found = listed_waivers(verdict)
    output.warn(verdict.unchecked)
    if as_json:
        output.print_json({"results": [waiver._asdict() for waiver in found]})
        return
    for waiver in found:
        remark = "" if waiver.state == "in use" else styled(f"  ({waiver.state})", fg="yellow")
        click.echo(styled(f"{waiver.path}:{waiver.line}  {waiver.name}  {waiver.reason}".rstrip()) + remark)
    if not found:
        output.say("There are no waivers.")


def _described(rule: Rule) -> str:
    where = f"in {', '.join(rule.applies_to)}" if rule.applies_to else "anywhere"
    return f"{rule} {where}" + (f", except {', '.join(rule.exceptions)}" if rule.exceptions else "")
