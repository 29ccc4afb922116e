"""Puts kb's hook in front of those that are there, and puts them back. They are only ever renamed, never edited."""

import contextlib
import itertools
import os
from pathlib import Path

from kb.base.errors import KbError
from kb.base.locks import taking_turns
from kb.base.repository import Repository
from kb.check.hook import managers, script
from kb.check.hook.folder import Folder, folder_in_use, private_folders
from kb.check.hook.status import why_not_kbs_to_change

_EXECUTABLE = 0o755


def install(repository: Repository) -> list[str]:
    """Says what it changed. That is nothing where the folder is not kb's to change, and `hook_status` tells why."""
    if repository.top is None:
        raise KbError("There is no working tree here to commit from.", "Run this in a checkout.")
    with taking_turns(repository.common_dir / "kb.lock"):
        folder = folder_in_use(repository)
        draft = folder.path / "pre-commit.kb-draft"
        if draft.exists() and folder.framework.exists() and not os.path.lexists(folder.hook):
            # An install was killed between its renames.
            folder.framework.rename(folder.hook)
        if why_not_kbs_to_change(folder) or _runs_kb_unaided(folder, repository.top):
            return []
        content = script.render()
        if script.is_kbs(folder.hook) and script.is_runnable(folder.hook) and folder.hook.read_bytes() == content:
            return _mirror(folder)
        folder.path.mkdir(parents=True, exist_ok=True)
        # Written first, so that a full disk leaves every hook where it was.
        try:
            draft.write_bytes(content)
            draft.chmod(_EXECUTABLE)
            done = [] if script.is_kbs(folder.hook) else _make_room(folder)
            draft.replace(folder.hook)
        finally:
            draft.unlink(missing_ok=True)
        return [*done, f"Wrote {folder.hook}.", *_mirror(folder)]


def uninstall(repository: Repository) -> list[str]:
    """Says what it changed."""
    with taking_turns(repository.common_dir / "kb.lock"):
        return [told for folder in private_folders(repository) for told in _restore(folder)]


def _runs_kb_unaided(folder: Folder, top: Path) -> bool:
    """The framework is no such case, since it needs kb's hook for commits in .knowledge/."""
    if script.is_kbs(folder.hook) or managers.is_frameworks(folder.hook):
        return False
    return managers.entry_for(folder, top).present


def _make_room(folder: Folder) -> list[str]:
    own, done = folder.hook, []
    if managers.is_frameworks(folder.hook):
        # The hook that the framework runs is taken over too, or its next install would write over that.
        own = folder.legacy
        folder.hook.replace(folder.framework)
        done.append(f"Moved pre-commit's hook to {folder.framework}.")
        if script.is_kbs(own):
            own.unlink()
    else:
        # Whatever replaced kb's hook also replaced the framework's.
        folder.framework.unlink(missing_ok=True)
    if os.path.lexists(own):
        if os.path.lexists(folder.earlier):
            done.append(_set_aside(folder.earlier))
        own.rename(folder.earlier)
        done.append(f"Moved {own} to {folder.earlier}.")
    return done


def _set_aside(file: Path) -> str:
    names = (file.with_name(f"{file.name}.{number}") for number in itertools.count(1))
    free = next(name for name in names if not os.path.lexists(name))
    file.rename(free)
    return f"An older hook, which had been replaced since, is kept as {free}. It does not run."


def _mirror(folder: Folder) -> list[str]:
    """A folder beside the real one, in which the earlier hook has its old name, depth and neighbours."""
    link = folder.mirror / folder.hook.name
    if not os.path.lexists(folder.earlier) or link.is_symlink():
        return []
    targets = {file.name: file.name for file in folder.path.iterdir() if file.name != link.name}
    # Made last, since it stands for all being done.
    targets[link.name] = folder.earlier.name
    try:
        folder.mirror.mkdir(exist_ok=True)
        for name, target in targets.items():
            if not os.path.lexists(folder.mirror / name):
                (folder.mirror / name).symlink_to(Path("..", folder.path.name, target))
    except OSError as error:
        return [f"Your hook runs under its new name, since kb cannot make links here: {error.strerror}."]
    return []


def _restore(folder: Folder) -> list[str]:
    # lefthook renames a hook that is in its way to pre-commit.old.
    places = (folder.hook, folder.legacy, folder.path / "pre-commit.old")
    vacated = [file for file in places if script.is_kbs(file)]
    done = [f"Removed {file}." for file in vacated]
    for file in vacated:
        file.unlink()
    if os.path.lexists(folder.framework):
        if os.path.lexists(folder.hook):
            folder.framework.unlink()
        else:
            folder.framework.rename(folder.hook)
            done.append(f"Put pre-commit's hook back at {folder.hook}.")
    if os.path.lexists(folder.earlier):
        homes = [folder.legacy if managers.is_frameworks(folder.hook) else folder.hook, *vacated]
        if home := next((file for file in homes if not os.path.lexists(file)), None):
            folder.earlier.rename(home)
            done.append(f"Put your hook back at {home}.")
        else:
            done.append(f"Your earlier hook stays at {folder.earlier}, since another has taken its place.")
    _remove_mirror(folder)
    return done


def _remove_mirror(folder: Folder) -> None:
    if not folder.mirror.is_dir():
        return
    for file in folder.mirror.iterdir():
        if file.is_symlink():
            file.unlink()
        elif not os.path.lexists(folder.path / file.name):
            # The earlier hook wrote this beside itself.
            file.rename(folder.path / file.name)
    with contextlib.suppress(OSError):
        folder.mirror.rmdir()
