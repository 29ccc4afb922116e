"""Makes commits and moves refs, through git, so that the user's identity and signing settings apply."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from kb.base.errors import KbError
from kb.base.git import GitFailed
from kb.base.text import printable
from kb.store import worktree
from kb.store.objects import Changes
from kb.store.store import Store
from kb.store.wording import inert

T = TypeVar("T")

ATTEMPTS = 5
ACTION = "Kb-Action"
PROPOSED_BY = "Kb-Proposed-By"
EDITED_BY = "Kb-Edited-By"
_SUBJECT_LETTERS = 72
# More trailers than this would bury the story in `git log`.
_RECORDS_NAMED = 50
# Variables and settings that win over `user.name` and `user.email`.
_OVERRIDES = ("GIT_AUTHOR_", "GIT_COMMITTER_", "author.", "committer.")


class RefMoved(KbError):
    """Somebody else moved the ref first."""


@dataclass(frozen=True)
class Message:
    action: str
    subject: str
    body: str = ""
    records: Sequence[str] = ()
    code_commit: str | None = None
    proposed_by: str | None = None
    # Each is a record's id, and then a person.
    edited_by: Sequence[str] = ()

    def __str__(self) -> str:
        subject = " ".join(self.subject.split())
        if len(subject) > _SUBJECT_LETTERS:
            subject = f"{subject[: _SUBJECT_LETTERS - 1].rstrip()}…"
        trailers = [
            f"{ACTION}: {self.action}",
            *(f"Kb-Record: {record_id}" for record_id in self.records[:_RECORDS_NAMED]),
        ]
        if self.code_commit:
            trailers.append(f"Kb-Code-Commit: {self.code_commit}")
        if self.proposed_by:
            trailers.append(f"{PROPOSED_BY}: {self.proposed_by}")
        trailers += [f"{EDITED_BY}: {edit}" for edit in self.edited_by]
        lines = "\n".join(printable(" ".join(line.split())) for line in trailers)
        return "\n\n".join(filter(None, [inert(subject), inert(self.body.strip()), lines])) + "\n"


def require_identity(store: Store) -> None:
    if _is_plainly_named(store):
        return
    try:
        for role in ("GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"):
            store.repository.git.run("var", role)
    except GitFailed as failure:
        raise KbError(
            "git does not know who you are, so kb cannot commit. Nothing was changed.",
            'Run `git config --global user.name "Your Name"` and `git config --global user.email you@example.com`.',
        ) from failure


def write_commit(store: Store, parents: Sequence[str], changes: Changes, message: Message) -> str:
    """A commit of the first parent's files with the changes made. No branch points to it yet."""
    git = store.repository.git
    tree = store.objects.write_tree(parents[0] if parents else None, changes)
    # Unlike `git commit`, commit-tree does not read this setting itself.
    signing = ["-S"] if _is_on(store, "commit.gpgsign") else []
    lineage = [word for parent in parents for word in ("-p", parent)]
    return git.run("-c", "i18n.commitEncoding=UTF-8", "commit-tree", *signing, *lineage, tree, stdin=str(message))


def move_branch(store: Store, branch: str, new: str | None) -> None:
    """Moves or deletes a branch, provided that it is still where the store last saw it."""
    ref, old = store.names.local_ref(branch), store.local(branch)
    if new == old:
        return
    worktree.require_free(store.repository, ref)
    worktree.require_no_rebase(store.repository, ref)
    checkout = worktree.find(store.repository)
    if checkout and old and checkout.ref == ref:
        # A branch that is checked out cannot be deleted.
        new = new or store.require_tip()
        _move_checked_out(store, checkout, ref, old, new)
    else:
        _swap(store, ref, old, new)
    store.note_move(branch, new)


def commit_to_knowledge(store: Store, changes: Changes, message: Message, *also_after: str) -> None:
    commit = write_commit(store, [store.require_tip(), *also_after], changes, message)
    move_branch(store, store.names.branch, commit)


def retrying(store: Store, step: Callable[[], T]) -> T:
    """Again, if a person got in first. A step that gives up is final, so no step before it is ever done twice."""
    for _ in range(ATTEMPTS - 1):
        try:
            return step()
        except RefMoved:
            store.reload()
    try:
        return step()
    except RefMoved as moved:
        raise KbError(moved.message, *moved.hints) from moved


def _is_on(store: Store, key: str) -> bool:
    return key in store.repository.config and store.repository.git.ask("config", "--type=bool", key) == "true"


def _is_plainly_named(store: Store) -> bool:
    """The usual case, for which git need not be asked."""
    config = store.repository.config
    overridden = any(key.startswith(_OVERRIDES) for key in (*os.environ, *config))
    return not overridden and bool(config.get("user.email")) and any(map(str.isalnum, config.get("user.name", "")))


def _move_checked_out(store: Store, checkout: worktree.Worktree, ref: str, old: str, new: str) -> None:
    # The files go first. Left behind, they would make the next commit there undo this one without a word.
    checkout.require_idle()
    _require_unmoved(store, ref, old)
    with checkout.switching.to(old, new, checkout.uncommitted()):
        _swap(store, ref, old, new)


def _swap(store: Store, ref: str, old: str | None, new: str | None) -> None:
    arguments = (ref, new) if new else ("-d", ref)
    try:
        store.repository.git.run("update-ref", "-m", "kb", *arguments, old or "")
    except GitFailed:
        _require_unmoved(store, ref, old)
        raise


def _require_unmoved(store: Store, ref: str, old: str | None) -> None:
    if store.repository.commit_of(ref) != old:
        raise RefMoved(f"{ref} keeps moving while kb works on it.", "Try again in a moment.")
