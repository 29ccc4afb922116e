"""What a kill or a full disk can leave: locks, unfinished work, temporary files and damaged caches."""

import os
from functools import partial
from pathlib import Path

from kb.base.files import abandoned_drafts, remove
from kb.base.locks import is_held
from kb.base.repository import Repository
from kb.check.doctor.finding import Checked, Finding
from kb.index.damage import damaged_caches, discard
from kb.store import git_locks, worktree
from kb.store.names import WORKTREE, Names
from kb.store.turns import lock_of, marks_in, turn_at

_BUSY = "not checked, since another kb is writing"


def locks(repository: Repository) -> Checked:
    if is_held(lock_of(repository)):
        return Checked(_BUSY)
    common_dir, checkout = repository.common_dir, worktree.find(repository)
    folders = git_locks.folders_of(common_dir, repository.top)
    found = git_locks.locks_in_kbs_way(common_dir, Names(repository).branch)
    findings = []
    for lock in (*found, *(git_locks.locks_of_checkout(checkout.admin) if checkout else ())):
        if holders := git_locks.possible_holders(folders, lock):
            message = f"{lock} may be held by a git that is still running (process {', '.join(map(str, holders))})."
            findings.append(Finding(message, "Let it finish, and run `kb doctor` again."))
        elif lock.exists():
            message = f"{lock} was left by a git that is no longer running."
            findings.append(Finding(message, "removes it", partial(git_locks.release, folders, lock)))
    return Checked("none left behind", findings)


def unfinished_work(repository: Repository) -> Checked:
    if is_held(lock_of(repository)):
        return Checked(_BUSY)
    findings = []
    take_a_turn = partial(_take_a_turn, repository)
    if worktree.find_unfinished(repository):
        message = f"A kb command was interrupted while it updated the files in {WORKTREE}/."
        findings.append(Finding(message, "takes back what kb wrote there, and keeps your edits", take_a_turn))
    elif marks_in(repository.common_dir):
        findings.append(Finding("A kb command was interrupted.", "clears up after it", take_a_turn))
    folders = [repository.common_dir, *filter(None, [repository.top])]
    folders += (Path(folder) for top in (repository.cache_dir, *_written_in(repository)) for folder in _tree(top))
    for draft in (*worktree.drafts(repository), *(one for folder in folders for one in abandoned_drafts(folder))):
        findings.append(Finding(f"{draft} is left from an interrupted write.", "removes it", partial(remove, draft)))
    return Checked("none", findings)


def caches(repository: Repository) -> Checked:
    findings = [
        Finding(
            f"{damage.path} is damaged: {damage.reason}.",
            "removes it, and it is built again when needed",
            partial(discard, damage),
        )
        for damage in damaged_caches(repository.cache_dir)
    ]
    return Checked("sound", findings)


def _take_a_turn(repository: Repository) -> None:
    with turn_at(repository):
        pass


def _written_in(repository: Repository) -> list[Path]:
    """The folders in which kb puts files, apart from the caches."""
    own = [repository.common_dir / name for name in ("kb-dismissed", "worktrees")]
    names = (".github", ".gitlab", ".codegraph", ".cursor", ".codex", ".vscode")
    return [*own, *(repository.top / name for name in names if repository.top)]


def _tree(top: Path) -> list[str]:
    return [] if top.is_symlink() else [folder for folder, _, _ in os.walk(top)]
