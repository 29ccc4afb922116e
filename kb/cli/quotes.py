"""The user's last look at quotes from chats before a push. An agent may have run the ingest, so it can be the first."""

import click

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.cli import output
from kb.cli.pending import print_changes
from kb.records import layout
from kb.store.changes import changes_from
from kb.store.proposal import Proposal
from kb.store.store import Store


def confirm_quotes(repository: Repository, *, of_the_proposal: bool) -> None:
    """Those on the knowledge branch always count, since a proposal carries its unpushed commits along."""
    if not output.has_terminal():
        return
    store = Store(repository, dry=True)
    pushed, changes = store.remote(store.names.branch), []
    if store.tip and not (pushed and repository.is_ancestor(store.tip, pushed)):
        changes += changes_from(store.snapshot(pushed), store.snapshot(store.tip), layout.CHATS)
    if of_the_proposal:
        proposal = Proposal(store, layout.CHATS)
        changes += changes_from(proposal.with_remote, proposal.proposed, layout.CHATS)
    if unsent := [change for change in changes if change.new_quotes]:
        output.say("These quotes from your chats have not been pushed before:")
        print_changes(unsent)
        if not click.confirm("Push them?"):
            raise KbError("Nothing was pushed.", "`kb chats ignore ID` withdraws what waits from a conversation.")
