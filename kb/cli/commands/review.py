from collections import Counter
from collections.abc import Sequence

import click
from rich.console import Console

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.text import printable
from kb.check.verify.agreement import findings_on
from kb.check.verify.finding import Finding
from kb.cli import options, output
from kb.cli.editing import edit_until_stored
from kb.cli.pending import change_as_json, next_step, print_changes
from kb.cli.reviewing import draw, source_of
from kb.cli.spec.approved import propose_decisions_of_specs
from kb.index.catalog import Catalog
from kb.index.scope import PENDING
from kb.store.approval import approve
from kb.store.authoring import Written, edit_record
from kb.store.changes import Change, tally
from kb.store.desk import Desk
from kb.store.dismissal import NO_REASON, dismiss
from kb.store.proposal import Proposal, proposals
from kb.store.selection import Selection, select
from kb.store.store import Store
from kb.store.transaction import Writer

_KEYS = {"a": "approve", "e": "edit", "d": "dismiss", "s": "skip", "v": "view source", "q": "quit"}


@click.command("review")
@options.selection_options
@click.option("--list", "only_list", is_flag=True, help="List what is pending, and ask nothing.")
@options.json_option
def command(
    names: tuple[str, ...], kind: tuple[str, ...], source: tuple[str, ...], only_list: bool, as_json: bool
) -> None:
    """Step through what is pending, beside its sources.

    Each answer is stored at once, so you can stop at any point. Without a terminal this only lists.
    """
    store = Store(options.repository())
    pending = proposals(store)
    changes = select(store, Selection(names, kind, source)).pending
    files = {proposal.branch: list(proposal.other_changes) for proposal in pending if proposal.other_changes}
    for branch, paths in files.items():
        output.note(f"{branch} also changes {', '.join(paths)}: see `git diff {store.names.branch} {branch}`.")
    findings = _findings(store, pending, changes)
    if as_json:
        others = [path for paths in files.values() for path in paths]
        output.print_json({"changes": list(map(change_as_json, changes)), "files": others, "findings": findings})
    elif not changes:
        output.say("No record waits for review." if files else "Nothing to review.")
    elif only_list or not output.has_terminal():
        output.say(f"Pending: {tally(changes)}.")
        print_changes(changes)
        for finding in findings:
            output.say(_worded(finding))
        output.say(next_step(store))
    else:
        for proposal in pending:
            proposal.require_agreement(() if names else None)
        _Session(store, findings).run(changes)


def _findings(store: Store, pending: Sequence[Proposal], changes: Sequence[Change]) -> list[Finding]:
    """As if every proposal were approved, since a chat may contradict a document that also waits."""
    files = {path: blob for proposal in pending for change in proposal.changes for path, blob in change.files.items()}
    return findings_on(store, pending[0].reviewed.changed(files), changes) if changes else []


def _worded(finding: Finding) -> str:
    return f"{finding.kind}: {finding.message}\n  {finding.hint}"


class _Session:
    def __init__(self, store: Store, findings: Sequence[Finding]) -> None:
        self._store = store
        self._findings = list(findings)
        self._repository: Repository = store.repository
        self._catalog = Catalog(store, PENDING)
        self._console = Console(highlight=False)
        self._keys = {key: name for key, name in _KEYS.items() if name != "approve" or not store.by_pull_request}

    def run(self, changes: Sequence[Change]) -> None:
        done: Counter[str] = Counter()
        try:
            for position, change in enumerate(changes, 1):
                verdict = self._judge(change, f"{position} of {len(changes)}")
                if verdict == "quit":
                    break
                done[verdict] += 1
        finally:
            # After Ctrl-C too, since the answers so far are stored.
            left = len(changes) - done["approve"] - done["dismiss"]
            output.say(f"\nApproved {done['approve']}, dismissed {done['dismiss']}, left {left} pending.")
        if self._store.by_pull_request:
            output.say(next_step(self._store))

    def _judge(self, change: Change, position: str) -> str:
        while True:
            doubts = [_worded(finding) for finding in self._findings if change.id in finding.records]
            draw(self._console, self._catalog, change, position, doubts)
            choice = self._ask()
            try:
                if choice == "view source":
                    click.echo_via_pager(printable(source_of(self._catalog, change).text))
                elif choice == "edit":
                    change = self._edit(change)
                else:
                    self._settle(change, choice)
                    return choice
            except KbError as error:
                output.error(error)

    def _ask(self) -> str:
        click.echo(
            "  ".join(f"{click.style(f'[{key}]', bold=True)}{name[1:]}" for key, name in self._keys.items()), nl=False
        )
        while (key := click.getchar().lower()) not in self._keys:
            pass
        click.echo(f"  → {self._keys[key]}")
        return self._keys[key]

    def _settle(self, change: Change, choice: str) -> None:
        selection = Selection([change.id], seen=change.after)
        if choice == "approve":
            Writer(self._repository).run(lambda store: approve(store, selection))
            if change.kind == "spec":
                propose_decisions_of_specs(Store(self._repository))
        elif choice == "dismiss":
            reason = click.prompt("Why", default=NO_REASON, show_default=False)
            Writer(self._repository).run(lambda store: dismiss(store, selection, reason))
            self._findings = [finding for finding in self._findings if change.id not in finding.records]

    def _edit(self, change: Change) -> Change:
        file = change.after.record
        if file is None:
            raise KbError("This change takes the record away, so there is nothing to edit.")

        def on_proposal(store: Store, data: bytes) -> Written:
            return edit_record(store, Desk(store, Proposal(store, change.topic)), change.id, file, data)

        edit_until_stored(
            self._repository,
            self._store.shelf.read(file.blob),
            lambda data: Writer(self._repository).run(lambda s: on_proposal(s, data)),
        )
        proposal = Proposal(Store(self._repository), change.topic)
        return Change(change.id, change.topic, proposal.reviewed, proposal.proposed)
