"""The user's copies of other repositories' knowledge branches. They hold no code."""

import glob
import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kb.base.errors import KbError
from kb.base.files import remove
from kb.base.git import Git, GitFailed
from kb.base.locks import taking_turns
from kb.base.user_settings import cache_folder
from kb.store import credentials
from kb.store.addresses import identity_of, is_path, repository_name, require_fetchable
from kb.store.git_locks import locks_in_kbs_way
from kb.store.names import DEFAULT_BRANCH
from kb.store.turns import marked

_COPY = f"refs/remotes/origin/{DEFAULT_BRANCH}"
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc")


class NoBranch(KbError):
    """The remote answered, and has no knowledge."""


def mirror_of(address: str) -> Path:
    digest = hashlib.sha256(identity_of(address).encode(errors="replace")).hexdigest()[:16]
    return cache_folder() / "projects" / f"{repository_name(address).lower()[:40]}-{digest}.git"


def fetch(address: str, *, anonymous: bool = False) -> bool:
    """Whether there was anything new. A copy that exists stays as it is if the remote cannot be reached."""
    folder = mirror_of(require_fetchable(address))
    source = identity_of(address) if is_path(address) else address
    settings = credentials.ANONYMOUS if anonymous else ()
    with taking_turns(folder.with_suffix(".lock")):
        if before := _sound_tip(folder):
            with marked(folder, lambda: locks_in_kbs_way(folder, DEFAULT_BRANCH)):
                _fetch_into(folder, source, settings)
        else:
            _start(folder, source, settings)
        return _sound_tip(folder) != before


def _sound_tip(folder: Path) -> str | None:
    try:
        return Git(folder, folder).ask("rev-parse", "--verify", "--quiet", f"{_COPY}^{{commit}}")
    except (KbError, OSError):
        return None


def _start(folder: Path, source: str, settings: Sequence[str]) -> None:
    """Built aside, so that a reader never meets half of a copy."""
    for abandoned in folder.parent.glob(f"{glob.escape(folder.stem)}.new-*"):
        with suppress(OSError):
            remove(abandoned)
    # The git of a kb that was killed may still be writing to its own draft.
    draft = folder.with_suffix(f".new-{os.getpid()}")
    try:
        Git(folder.parent, detached=True).run("init", "--quiet", "--bare", "--template=", str(draft))
        Git(draft, draft).run("config", "remote.origin.url", source)
        _fetch_into(draft, source, settings)
        remove(folder)
        draft.rename(folder)
    finally:
        remove(draft)


def _fetch_into(folder: Path, source: str, settings: Sequence[str]) -> None:
    refspec = f"+refs/heads/{DEFAULT_BRANCH}:{_COPY}"
    try:
        Git(folder, folder).over_network(*settings, *_FETCH, "--", source, refspec, silent=True)
    except GitFailed as failure:
        if credentials.SIGN_IN_REFUSED in failure.reason:
            raise KbError(credentials.HOW_TO_SIGN_IN) from failure
        if "couldn't find remote ref" in failure.reason:
            raise NoBranch(
                f"it has no `{DEFAULT_BRANCH}` branch. Run `kb scan` and `kb sync --push` there"
            ) from failure
        raise KbError(f"it could not be fetched: {failure.reason.splitlines()[0]}") from failure
