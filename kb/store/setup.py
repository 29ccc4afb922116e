"""Finds the knowledge branch, here or on the remote, or starts it."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from kb.base.errors import KbError
from kb.records import layout
from kb.records.parsing import write_yaml
from kb.records.types import FORMAT, Settings
from kb.store import worktree
from kb.store.commits import Message, move_branch, write_commit
from kb.store.exchange import Unreachable, fetch
from kb.store.joining import require_joined
from kb.store.names import DEFAULT_BRANCH
from kb.store.objects import Changes
from kb.store.published import note_published
from kb.store.store import Store

_ATTRIBUTES = f"""\
{layout.LEDGER}/** linguist-generated gitlab-generated
{layout.MARKS}/** linguist-generated gitlab-generated
"""

_README = f"""\
# What this team has decided

kb keeps this branch. Whatever is on it has been reviewed.

- `{layout.DECISIONS}/` holds one decision a file. Edit a file to correct it, or delete it to dismiss it for good.
  Later scans respect both.
- `{layout.FACTS}/` holds business rules, intents and solved problems, in the same way.
- `{layout.GRAPH}/` holds the parts of the system. Delete a false edge or add a missed one, and it stays so.
- `{layout.SETTINGS}` holds the team's settings.
- `{layout.LEDGER}/` and `{layout.MARKS}/` are how kb tells your changes from its own. Leave them as they are.
"""


@dataclass(frozen=True)
class Start:
    """How to start the branch if nobody has."""

    offline: bool = False
    settings: dict[str, object] = field(default_factory=dict)


@dataclass
class Prepared:
    started: bool = False
    warnings: list[str] = field(default_factory=list)


def prepare(store: Store, start: Start | None) -> Prepared:
    """Leaves the local branch in place, level with the remote's copy and checked out."""
    prepared = put_in_place(store, start)
    prepared.warnings += require_joined(store)
    return prepared


def put_in_place(store: Store, start: Start | None) -> Prepared:
    """All of `prepare` that needs no merge."""
    prepared = Prepared()
    branch = store.names.branch
    require_usable_name(store)
    worktree.repair(store.repository)
    note_published(store)
    if start and not store.local(branch) and not store.remote(branch):
        store.require_source_tip()
        if not start.offline:
            _fetch_if_on_remote(store)
        if not store.remote(branch):
            _start(store, start)
            prepared.started = True
    _download(store)
    tip = store.require_tip()
    worktree.require_free(store.repository, store.names.local_ref(branch))
    local = store.local(branch)
    if local is None or f"branch.{branch}.merge" not in store.repository.config:
        track(store)
    if local is None or store.repository.is_ancestor(local, tip):
        move_branch(store, branch, tip)
    prepared.warnings += filter(None, [worktree.ensure(store.repository, branch)])
    return prepared


def require_usable_name(store: Store) -> None:
    branch, hint = store.names.branch, "Give kb another name with `git config kb.branch NAME`."
    if branch != DEFAULT_BRANCH and not _is_allowed(store, branch):
        raise KbError(f"git does not allow `{branch}` as the name of a branch.", hint)
    # To git a ref is a path, so one cannot lie inside another.
    inside, around = store.names.local_ref(f"{branch}/"), store.names.local_ref(store.names.proposal("").rstrip("/"))
    if clash := next((ref for ref in store.refs if ref.startswith(inside) or ref == around), None):
        raise KbError(f"The branch `{clash.removeprefix('refs/heads/')}` leaves no room for kb's branches.", hint)


def _is_allowed(store: Store, branch: str) -> bool:
    ref = store.names.local_ref(branch)
    return not branch.startswith("-") and store.repository.git.ask("check-ref-format", ref) is not None


def _fetch_if_on_remote(store: Store) -> None:
    names = store.names
    if names.remote is None:
        return
    try:
        fetch(store)
    except Unreachable as failure:
        raise KbError(
            f"kb could not ask `{names.remote}` whether it has a `{names.branch}` branch already: {failure.reason}",
            "Try again when it can be reached, or pass --offline to start the branch here anyway.",
        ) from failure


def _start(store: Store, start: Start) -> None:
    # Without a default branch, the one checked out today would otherwise be replaced by whichever is tomorrow.
    current = None if store.default_branch else store.repository.git.ask("symbolic-ref", "--quiet", "--short", "HEAD")
    settings = replace(Settings(format=FORMAT, source_branch=current), **start.settings)
    store.require_usable(settings)
    contents = {
        layout.SETTINGS: write_yaml(settings),
        ".gitattributes": _ATTRIBUTES.encode(),
        "README.md": _README.encode(),
    }
    files: Changes = {path: store.objects.write(data) for path, data in contents.items()}
    move_branch(
        store, store.names.branch, write_commit(store, [], files, Message("init", "Start the knowledge branch"))
    )


def _download(store: Store) -> None:
    tips = filter(None, map(store.remote, store.branches))
    store.objects.download(blob for tip in tips for blob in store.snapshot(tip).files.values())


def track(store: Store) -> None:
    """Lets a plain `git pull` bring new decisions, also in a clone of a single branch."""
    names, git = store.names, store.repository.git
    if not names.remote or not store.remote(names.branch):
        return
    refspecs = git.ask("config", "--get-all", f"remote.{names.remote}.fetch") or ""
    if not any(f"refs/heads/{name}:" in refspecs for name in ("*", names.branch)):
        git.run("remote", "set-branches", "--add", "--", names.remote, names.branch)
    git.run("config", f"branch.{names.branch}.remote", names.remote)
    git.run("config", f"branch.{names.branch}.merge", names.local_ref(names.branch))
