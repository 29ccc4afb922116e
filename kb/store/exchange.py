"""Fetches and pushes kb's branches, and no others."""

from collections.abc import Sequence

from kb.base.errors import KbError
from kb.base.git import GitFailed
from kb.base.redaction import redact_tokens
from kb.store.commits import move_branch
from kb.store.published import note_published
from kb.store.store import Store

_TRANSFER_SECONDS = 600
# One less than git's "infinite", which would also deepen the code's history.
_WHOLE_HISTORY = 2**31 - 2


class Unreachable(KbError):
    def __init__(self, remote: str, reason: str) -> None:
        super().__init__(
            f"kb could not fetch from `{remote}`: {reason}",
            f"Check the network and your access with `git ls-remote {remote}`, and try again. Nothing was lost.",
        )
        self.reason = reason


class PushRefused(KbError):
    """With `moved`, somebody else pushed first. Their commits have been fetched, so merge and push again."""

    def __init__(self, message: str, *hints: str, moved: bool) -> None:
        super().__init__(message, *hints)
        self.moved = moved


def require_remote(store: Store) -> str:
    if store.names.remote is None:
        raise KbError("This repository has no remote.", "Add one with `git remote add origin URL`.")
    return store.names.remote


def fetch(store: Store) -> None:
    """Makes this clone's copies of the remote's knowledge and proposals current, with their whole history."""
    remote, names, git = require_remote(store), store.names, store.repository.git
    note_published(store)
    knowledge, proposals = names.local_ref(names.branch), names.proposal("*")
    options = ["--prune", "--no-prune-tags", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no"]
    try:
        # To name a branch that the remote lacks would fail the whole fetch.
        listed = git.over_network("ls-remote", "--", remote, knowledge, names.local_ref(proposals)).split()
        is_there = knowledge in listed
        if listed and store.repository.shallow:
            # A merge needs the commit where two branches parted.
            options.append(f"--depth={_WHOLE_HISTORY}")
        branches = [names.branch, proposals] if is_there else [proposals]
        refspecs = [f"+{names.local_ref(branch)}:{names.remote_ref(branch)}" for branch in branches]
        git.over_network("fetch", "--quiet", *options, "--", remote, *refspecs, seconds=_TRANSFER_SECONDS)
        store.reload()
        store.objects.download_history(filter(None, map(store.remote, store.branches)))
    except GitFailed as failure:
        raise Unreachable(remote, _reason(failure)) from failure
    if not is_there:
        _forget_remote_knowledge(store)


def push(store: Store, branches: Sequence[str]) -> None:
    """Never forced. When git reports a failure, the remote is asked what arrived, since a reply can get lost."""
    remote, names, git = require_remote(store), store.names, store.repository.git
    tips = {branch: _tip_to_push(store, branch) for branch in branches}
    if not tips:
        return
    refspecs = [f"{tip}:{names.local_ref(branch)}" for branch, tip in tips.items()]
    options = ("--quiet", "--no-follow-tags", "--recurse-submodules=no")
    try:
        git.over_network("push", *options, "--", remote, *refspecs, seconds=_TRANSFER_SECONDS)
    except GitFailed as failure:
        _require_arrival(store, tips, _reason(failure))
    else:
        # In a clone of a single branch, git keeps no note of what it pushed.
        for branch, tip in tips.items():
            git.run("update-ref", "-m", "kb", names.remote_ref(branch), tip)
        store.reload()
    note_published(store)


def _tip_to_push(store: Store, branch: str) -> str:
    tip = store.local(branch)
    if tip is None or not store.names.is_kbs(branch):
        raise KbError(f"`{branch}` is not one of kb's branches in this clone, so it was not pushed.")
    return tip


def _require_arrival(store: Store, tips: dict[str, str], reason: str) -> None:
    remote, is_ancestor = store.names.remote, store.repository.is_ancestor
    try:
        fetch(store)
    except Unreachable as failure:
        raise KbError(
            f"The push to `{remote}` failed, and kb could not ask it what arrived: {reason}",
            "Your commits are safe in this clone. Try again when it can be reached: nothing is pushed twice.",
        ) from failure
    theirs = {branch: store.remote(branch) for branch in tips}
    missing = [branch for branch, tip in theirs.items() if not (tip and is_ancestor(tips[branch], tip))]
    moved = [branch for branch in missing if (tip := theirs[branch]) and not is_ancestor(tip, tips[branch])]
    if moved:
        raise PushRefused(
            f"Somebody else pushed to {_listed(moved)} on `{remote}` first.",
            "Run `kb sync` to merge their work with yours, and try again.",
            moved=True,
        )
    if missing:
        hints = ["Your commits are safe in this clone. Check that you may push there."]
        if store.names.branch in missing and not store.by_pull_request:
            hints.append("If the branch is protected, review in pull requests: `kb config review pull-request`.")
        raise PushRefused(f"`{remote}` refused {_listed(missing)}: {reason}", *hints, moved=False)


def _forget_remote_knowledge(store: Store) -> None:
    """The remote has lost the branch, so this clone's copy of it may be the last. The local branch takes it over."""
    branch = store.names.branch
    local, stale = store.local(branch), store.remote(branch)
    if stale is None:
        return
    if local is None or store.repository.is_ancestor(local, stale):
        store.require_tip()
        move_branch(store, branch, stale)
    elif not store.repository.is_ancestor(stale, local):
        return
    store.repository.git.run("update-ref", "-d", store.names.remote_ref(branch), stale)
    store.reload()


def _reason(failure: GitFailed) -> str:
    """git's first paragraph on one line, without its advice."""
    lines = (" ".join(line.split()) for line in failure.reason.partition("\n\n")[0].splitlines())
    chatter = ("hint:", "To ", "error: failed to push some refs")
    told = [line.removeprefix("fatal: ") for line in lines if line != "remote:" and not line.startswith(chatter)]
    return redact_tokens("; ".join(told) or failure.reason)


def _listed(branches: Sequence[str]) -> str:
    return " and ".join(f"`{branch}`" for branch in branches)
