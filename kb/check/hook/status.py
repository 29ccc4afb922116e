"""Whether a commit in this checkout really reaches kb. It reads files, and runs no hook."""

from dataclasses import dataclass, field
from pathlib import Path

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.check.hook import managers
from kb.check.hook.folder import Folder, folder_in_use
from kb.check.hook.managers import Entry
from kb.check.hook.script import is_kbs, is_runnable, why_kb_cannot_start

_INSTALL = "Run `kb hook install`."


@dataclass
class HookStatus:
    active: bool
    # The file that git runs.
    hook: Path
    # A phrase that follows "active" or "not active".
    reason: str
    manager: str | None = None
    hint: str | None = None
    # Only where `kb hook install` cannot do the job.
    entry: Entry | None = None
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{'active' if self.active else 'not active'}: {self.reason}"


def hook_status(repository: Repository) -> HookStatus:
    """Settings that cannot be read make it inactive, with the reason."""
    folder = folder_in_use(repository)
    if repository.top is None:
        return HookStatus(False, folder.hook, "there is no working tree here to commit from")
    try:
        return _status(folder, repository.top)
    except (KbError, OSError) as error:
        return HookStatus(False, folder.hook, str(error).rstrip("."), hint="Mend that, and run `kb hook status`.")


def why_not_kbs_to_change(folder: Folder) -> str | None:
    if not folder.is_private:
        if folder.scope in ("global", "system"):
            return f"core.hooksPath in your {folder.scope} settings names {folder.path}, which other repositories share"
        return (
            f"git takes hooks from {folder.path.resolve()}, which is outside the git directory, so not kb's to change"
        )
    return "lefthook rewrites its hook, and would drop kb's" if managers.is_lefthooks(folder.hook) else None


def _status(folder: Folder, top: Path) -> HookStatus:
    if folder.path.exists() and not folder.path.is_dir():
        hint = "Hooks are off while core.hooksPath names it." if folder.scope else "Move it away."
        return HookStatus(False, folder.hook, f"{folder.path} is not a folder", hint=hint)
    if is_kbs(folder.hook):
        return _of_script(folder, folder.hook, top, with_framework=is_runnable(folder.framework))
    if managers.is_frameworks(folder.hook) and is_kbs(folder.legacy):
        status = _of_script(folder, folder.legacy, top, with_framework=True)
    else:
        status = _of_entry(folder, managers.entry_for(folder, top))
    if status.active and managers.is_frameworks(folder.hook) and not managers.allows_no_settings(folder.hook):
        remedy = _INSTALL if folder.is_private else "Set PRE_COMMIT_ALLOW_NO_CONFIG=1 for those."
        status.warnings.append(f"pre-commit refuses commits in .knowledge/, which has no settings for it. {remedy}")
    return status


def _of_script(folder: Folder, script: Path, top: Path, *, with_framework: bool) -> HookStatus:
    manager = "pre-commit" if with_framework else None
    if stuck := next((file for file in (folder.hook, script) if not is_runnable(file)), None):
        return HookStatus(False, folder.hook, f"{stuck} is not executable", manager, f"Run `chmod +x {stuck}`.")
    if with_framework and managers.framework_names_kb(top) and not (entry := managers.framework_entry(top)).present:
        reason = f"{entry.file} keeps kb-check out of the pre-commit stage"
        return HookStatus(False, folder.hook, reason, manager, "Change its `stages`, or remove it there.")
    if why := why_kb_cannot_start(script):
        return HookStatus(False, folder.hook, why, manager, _INSTALL)
    others = [name for name, runs in (("your own hook", is_runnable(folder.earlier)), (manager, manager)) if runs]
    along = f", along with {' and '.join(map(str, others))}" if others else ""
    return HookStatus(True, folder.hook, f"{script} runs kb{along}", manager)


def _of_entry(folder: Folder, entry: Entry) -> HookStatus:
    status = HookStatus(False, folder.hook, "kb's hook is not installed", entry.manager, _INSTALL)
    if entry.present and not is_runnable(folder.hook):
        status.reason = f"{entry.file} names kb, but {folder.hook} is missing or not executable"
        status.hint = f"Have {entry.manager} install its hooks."
    elif entry.present and (why := why_kb_cannot_start(None)):
        status.reason, status.hint = f"{entry.file} names kb, but {why}", "Put kb on PATH."
    elif entry.present:
        status.active, status.reason, status.hint = True, f"{entry.file} runs kb", None
    elif why := why_not_kbs_to_change(folder):
        status.reason, status.hint, status.entry = why, None, entry
    return status
