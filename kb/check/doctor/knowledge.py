"""The branch, its checkout and its records."""

from functools import partial

from kb.base.git import GitFailed
from kb.base.repository import Repository
from kb.base.text import counted
from kb.check.doctor.finding import Checked, Finding
from kb.store import worktree
from kb.store.names import WORKTREE, Names
from kb.store.setup import put_in_place, require_usable_name
from kb.store.store import BrokenSettings, Store
from kb.store.transaction import taking_a_turn
from kb.store.validation import validate


def branch(repository: Repository) -> Checked:
    store = Store(repository, dry=True)
    name = store.names.branch
    if broken := _broken_refs(store):
        return Checked("", broken)
    require_usable_name(store)
    try:
        tip = store.tip
    except BrokenSettings:
        return Checked("its settings cannot be read; see records")
    if tip is None:
        return Checked(f"no `{name}` yet; `kb scan` starts it")
    worktree.require_free(repository, store.names.local_ref(name))
    store.require_source_tip()
    tips = [commit for one in store.branches for commit in (store.local(one), store.remote(one)) if commit]
    try:
        repository.git.run("rev-list", "--quiet", "--objects", "--missing=allow-promisor", *tips, "--")
    except GitFailed as failure:
        hint = "`git fsck` lists what is missing. Another clone may have it."
        return Checked("", [Finding(f"Part of the knowledge's history is missing: {failure.reason}", hint)])
    return Checked(f"`{name}` at {tip[:12]}, with {counted(len(store.topics), 'proposal')}")


def checkout(repository: Repository) -> Checked:
    names, found = Names(repository), worktree.find(repository)
    set_up = partial(_set_up, repository)
    if found is None or not worktree.is_linked_soundly(repository):
        folder = worktree.wanted_at(repository)
        if folder is None or not repository.commit_of(names.local_ref(names.branch)):
            return Checked("none is needed yet" if folder else "none is needed here")
        if not worktree.is_taken(folder):
            return Checked("", [Finding(f"{folder} is missing.", f"checks `{names.branch}` out there", set_up)])
        if (folder / ".git").is_file() and not worktree.is_linked_soundly(repository):
            message = f"{folder} has lost its link to this repository, which was moved or copied."
            return Checked("", [Finding(message, "links it again", partial(worktree.repair, repository))])
        message = f"{folder} is not a checkout of this repository."
        return Checked("", [Finding(message, "Move it away, and run `kb doctor --fix`. Then copy your edits back.")])
    found.require_idle()
    try:
        edits = found.uncommitted()
    except GitFailed as failure:
        hint = f"If its index is damaged, delete {found.admin / 'index'} and run `git -C {WORKTREE} reset`."
        return Checked("", [Finding(f"git cannot read {found.folder}: {failure.reason}", f"{hint} The files stay.")])
    if not names.is_kbs((found.ref or "").removeprefix("refs/heads/")):
        message = f"{found.folder} is not on `{names.branch}`, so readers will not see commits made there."
        return Checked("", [Finding(message, f"Run `git -C {WORKTREE} switch {names.branch}`.")])
    return Checked(f"{found.folder}, with {counted(len(edits), 'uncommitted file')}")


def records(repository: Repository) -> Checked:
    store = Store(repository, dry=True)
    if not (store.local(store.names.branch) or store.remote(store.names.branch)):
        return Checked("none yet")
    result = validate(store)
    hint = f"Mend it in {WORKTREE}/ or on its proposal, and commit. kb never writes over a file that it cannot read."
    return Checked(f"{result.records:,}, all valid", [Finding(str(problem), hint) for problem in result.problems])


def _broken_refs(store: Store) -> list[Finding]:
    """git passes over a ref whose file is empty or garbled, so the branch would seem never to have been."""
    common_dir, names = store.repository.common_dir, store.names
    files = [common_dir / names.local_ref(names.branch), *(common_dir / names.local_ref(names.proposal(""))).glob("*")]
    refs = (file.relative_to(common_dir).as_posix() for file in files if file.is_file() and file.suffix != ".lock")
    return [
        Finding(
            f"{common_dir / ref} names no commit.",
            f"Write a commit's id into it. The last line of {common_dir / 'logs' / ref} has the newest, second.",
        )
        for ref in refs
        if ref not in store.refs
    ]


def _set_up(repository: Repository) -> None:
    with taking_a_turn(repository) as store:
        put_in_place(store, None)
