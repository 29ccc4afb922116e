"""The lock files that a killed git leaves. They name no holder, so one goes only when no live git can be that."""

import os
import time
from pathlib import Path

# A library inside an editor is no git process, but holds a lock only for an instant.
_SETTLING_SECONDS = 1.0
_PATIENCE_SECONDS = 3.0
_SHARED = (
    "config.lock",
    "packed-refs.lock",
    "packed-refs.new",
    "shallow.lock",
    "reftable/*.lock",
    "objects/maintenance.lock",
)


def locks_in_kbs_way(common_dir: Path, branch: str) -> list[Path]:
    """Those of kb's refs and of the files that all refs share. The user's index and branches are never among them."""
    refs = common_dir / "refs"
    found = [*(lock for pattern in _SHARED for lock in common_dir.glob(pattern)), *refs.glob("kb/**/*.lock")]
    for lock in (*refs.glob("heads/**/*.lock"), *refs.glob("remotes/**/*.lock")):
        kind, *rest = lock.relative_to(refs).parts
        name = "/".join(rest if kind == "heads" else rest[1:])
        if name == f"{branch}.lock" or name.startswith(f"{branch}-proposal/"):
            found.append(lock)
    return found


def locks_of_checkout(admin: Path) -> list[Path]:
    return [*admin.glob("*.lock"), *admin.glob("reftable/*.lock")]


def written_at(lock: Path) -> float | None:
    try:
        return lock.lstat().st_mtime
    except FileNotFoundError:
        return None


def possible_holders(folders: list[Path], lock: Path) -> list[int]:
    """Waits a little for them to end. If there are none, the lock is abandoned or gone."""
    from kb.base.processes import gits_working_in, wait_for

    if (written := written_at(lock)) is None:
        return []
    time.sleep(min(max(written + _SETTLING_SECONDS - time.time(), 0), _SETTLING_SECONDS))
    return wait_for(lambda: gits_working_in(folders, written) if lock.exists() else [], _PATIENCE_SECONDS)


def release(folders: list[Path], lock: Path) -> bool:
    """False if it has to stay."""
    written = written_at(lock)
    if possible_holders(folders, lock):
        return False
    # One that has been written since is somebody else's.
    if written_at(lock) == written:
        lock.unlink(missing_ok=True)
    return True


def folders_of(common_dir: Path, top: Path | None) -> list[Path]:
    """Wherever a git that works on this repository may stand."""
    common_dir = common_dir.resolve()
    links = common_dir.glob("worktrees/*/gitdir")
    linked = ((link.parent / os.fsdecode(link.read_bytes()).strip()).resolve().parent for link in links)
    return [common_dir.parent if common_dir.name == ".git" else common_dir, *linked, *filter(None, [top])]
