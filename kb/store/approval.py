"""Moves what is proposed to the knowledge branch."""

from dataclasses import dataclass, field

from kb.base.errors import KbError
from kb.records import layout
from kb.records.types import Problem
from kb.store.changes import Change, headline, itemised
from kb.store.commits import Message, commit_to_knowledge
from kb.store.desk import tidy
from kb.store.lineage import read_commits
from kb.store.objects import Changes
from kb.store.proposal import Proposal
from kb.store.selection import Selection, select
from kb.store.store import Store
from kb.store.validation import other_problems


@dataclass
class Approval:
    changes: list[Change] = field(default_factory=list)
    # Files that are not records, such as the settings.
    files: list[str] = field(default_factory=list)
    # Named records that had no pending change.
    settled: list[str] = field(default_factory=list)
    # What is broken stays pending.
    problems: list[Problem] = field(default_factory=list)


def approve(store: Store, selection: Selection) -> Approval:
    if store.by_pull_request:
        raise KbError(
            "This team reviews in pull requests, so merging one is the approval.",
            f"Run `kb propose` to open one into `{store.names.branch}`.",
        )
    selected = select(store, selection)
    approval = Approval(settled=selected.settled)
    for change in selected.pending:
        if change.id in selected.named:
            change.proposed.require_readable(change.id)
    for topic in store.topics:
        # Each is made only now, because approving the one before has moved the knowledge.
        proposal = Proposal(store, topic)
        chosen = selected.among(proposal)
        others = proposal.other_changes if selection.is_everything else {}
        proposal.require_agreement({*(change.id for change in chosen), *others} - selected.named)
        problems = [problem for problem in other_problems(proposal.proposed) if problem.file in others]
        others = {path: blob for path, blob in others.items() if all(path != problem.file for problem in problems)}
        approval.problems += problems + [p for change in chosen for p in proposal.proposed.broken.get(change.id, ())]
        chosen = [change for change in chosen if change.id not in proposal.proposed.broken]
        if chosen or others:
            _commit(store, proposal, chosen, others)
            approval.changes += chosen
            approval.files += others
    tidy(store)
    return approval


def _commit(store: Store, proposal: Proposal, chosen: list[Change], others: Changes) -> None:
    files = proposal.mark_changes | others
    for change in chosen:
        files |= change.files
    # Once all of it is approved, its authors' commits belong in the knowledge's history.
    whole = proposal.reviewed.changed(files).files == proposal.proposed.files
    authored = filter(None, [proposal.peoples_work if whole else None])
    ids = [change.id for change in chosen]
    proposer = _proposer(store, proposal, chosen)
    message = Message("approve", headline("Approve", chosen), itemised(chosen), ids, proposal.code_commit, proposer)
    commit_to_knowledge(store, files, message, *authored)


def _proposer(store: Store, proposal: Proposal, chosen: list[Change]) -> str | None:
    """Who proposed the changes and when, if that was one person. The proposal's own commits are not kept."""
    tips = list(filter(None, (store.remote(proposal.branch), store.local(proposal.branch))))
    wanted = {file for change in chosen for file in change.files.items() if layout.is_entry(file[0])}
    authors = []
    for commit in read_commits(store.repository.git, tips, [store.require_tip()]).values():
        offered = {(path, after) for path, (_, after) in commit.edits.items()}
        if commit.holds_a_scan and wanted & offered:
            wanted -= offered
            authors.append(commit.author)
    if len({author.person for author in authors}) != 1:
        return None
    person, time = authors[-1]
    return f"{person.name} <{person.email}> {time}"
