"""A commit on the knowledge branch holds records and no code, so what is checked there is that they can be read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kb.base.repository import Repository
from kb.check.change import Change
from kb.store.names import WORKTREE, Names

if TYPE_CHECKING:
    from kb.store.validation import Validation


def holds_knowledge(repository: Repository, parents: Sequence[str] = ()) -> bool:
    """Whether this checkout, with what it is compared to, is of one of kb's branches or of a branch off one."""
    if repository.top is None:
        return False
    if repository.top.name == WORKTREE and repository.linked:
        return True
    if not (repository.top / "kb.yaml").exists() or not repository.commit_of("HEAD"):
        return False
    names, refs = Names(repository), repository.refs()
    tips = [tip for ref in (names.local_ref, names.remote_ref) if (tip := refs.get(ref(names.branch)))]
    # Code that has merged the knowledge still has a root of its own, and must not escape the rules that way.
    return not repository.git.run("rev-list", "--max-parents=0", "HEAD", *parents, "--not", *tips, "--")


def validate_change(change: Change) -> "Validation":
    """What was broken before a commit does not stop it, so that files can be mended one at a time."""
    from kb.store.validation import validate_snapshots

    store = change.sides.store
    result = validate_snapshots([store.snapshot(None).changed(dict(change.sides.files))])
    parents = map(store.snapshot, filter(None, map(change.repository.commit_of, change.parents)))
    old = {(one.file, one.message) for one in validate_snapshots(list(parents)).problems} if result.problems else set()
    excused = [one for one in result.problems if (one.file, one.message) in old and one.file not in change.after]
    result.problems = [one for one in result.problems if one not in excused]
    result.warnings += excused
    return result
