"""Moves what is proposed to the knowledge branch."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kb.base.errors import KbError
from kb.records import layout
from kb.records.fields import edited_fields
from kb.records.types import Problem
from kb.store.changes import Change, headline, itemised
from kb.store.commits import Message, commit_to_knowledge
from kb.store.desk import tidy
from kb.store.judgement import version_of
from kb.store.lineage import Commit, read_commits
from kb.store.objects import Changes, together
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
        entangled = _entangled(proposal, chosen)
        approval.problems += entangled.values()
        chosen = [change for change in chosen if change.id not in entangled]
        if chosen or others:
            _commit(store, proposal, chosen, others)
            approval.changes += chosen
            approval.files += others
    tidy(store)
    return approval


def _entangled(proposal: Proposal, chosen: list[Change]) -> dict[str, Problem]:
    """Those that share a path with a change that stays pending. Approved alone, one would remove the other's file."""
    ids = {change.id for change in chosen}
    waiting = {path: change.id for change in proposal.changes if change.id not in ids for path in change.files}
    return {
        change.id: Problem(path, None, f"{change.id} can be approved only with {waiting[path]}, which shares this file")
        for change in chosen
        for path in change.files
        if path in waiting
    }


def _commit(store: Store, proposal: Proposal, chosen: list[Change], others: Changes) -> None:
    files = together([proposal.mark_changes, others, *(change.files for change in chosen)])
    # Once all of it is approved, its authors' commits belong in the knowledge's history.
    whole = proposal.reviewed.changed(files).files == proposal.proposed.files
    authored = proposal.peoples_work if whole else None
    tips = list(filter(None, (store.remote(proposal.branch), store.local(proposal.branch))))
    commits = list(read_commits(store.repository.git, tips, [store.require_tip()]).values())
    message = Message(
        "approve",
        headline("Approve", chosen),
        itemised(chosen),
        [change.id for change in chosen],
        proposal.code_commit,
        proposed_by=_proposer(commits, chosen),
        edited_by=list(_editors(proposal, commits, chosen)),
    )
    commit_to_knowledge(store, files, message, *filter(None, [authored]))


def _proposer(commits: list[Commit], chosen: list[Change]) -> str | None:
    """Who proposed the changes and when, if that was one person. The proposal's own commits are not kept."""
    wanted = {file for change in chosen for file in change.files.items() if layout.is_entry(file[0])}
    authors = []
    for commit in commits:
        offered = {(path, after) for path, (_, after) in commit.edits.items()}
        if commit.holds_a_scan and wanted & offered:
            wanted -= offered
            authors.append(commit.author)
    if len({author.person for author in authors}) != 1:
        return None
    person, time = authors[-1]
    return f"{person} {time}"


def _editors(proposal: Proposal, commits: list[Commit], chosen: list[Change]) -> Iterator[str]:
    """Each record that just one person edited while it waited, with that person."""
    written = [commit for commit in commits if not commit.holds_a_scan and len(commit.parents) == 1]
    for change in chosen:
        if record := change.after.record:
            suspects = commits if _was_edited_in_private(proposal, change) else written
            people = {commit.author.person for commit in suspects if record.path in commit.edits}
            if len(people) == 1:
                yield f"{change.id} {people.pop()}"


def _was_edited_in_private(proposal: Proposal, change: Change) -> bool:
    """Until a chat's record is pushed, an edit gets no commit of its own, and only this clone can have made it."""
    if proposal.topic != layout.CHATS or change.id in proposal.with_remote.units:
        return False
    version = version_of(proposal.store.shelf, change.after)
    return bool(version.extracted and edited_fields(version.page, version.extracted))
