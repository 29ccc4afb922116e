"""What kb depends on: git, the disk, the hook, the user's settings and the models. None of it uses the network."""

import shutil
from functools import partial

from kb.agents.audit import open_audit
from kb.agents.endpoint import chosen_endpoint
from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.user_settings import load_user_settings, settings_path
from kb.check.doctor.finding import Checked, Finding
from kb.check.hook import installing, managers
from kb.check.hook.folder import folder_in_use, private_folders
from kb.check.hook.script import is_kbs
from kb.check.hook.status import hook_status, why_not_kbs_to_change
from kb.index.embedders import chosen_embedder
from kb.store.commits import require_identity
from kb.store.store import Store

_MEGABYTE = 1_000_000
_LEAST_ROOM = 10 * _MEGABYTE


def git(repository: Repository) -> Checked:
    """One that is too old has been refused by now."""
    require_identity(Store(repository, dry=True))
    return Checked(repository.git.run("version").removeprefix("git "))


def repository_kind(repository: Repository) -> Checked:
    traits = {
        "no working tree": repository.top is None,
        "a linked worktree": repository.linked,
        "shallow": repository.shallow,
        "a partial clone": any(key.endswith(".promisor") for key in repository.config),
        "reftable": repository.config.get("extensions.refstorage") == "reftable",
    }
    return Checked(", ".join([str(repository.top or repository.git_dir), *filter(traits.get, traits)]))


def disk(repository: Repository) -> Checked:
    free = shutil.disk_usage(repository.common_dir).free
    hint = f"Make room. Deleting {repository.cache_dir} loses no knowledge."
    findings = [Finding(f"The disk has less than {_LEAST_ROOM // _MEGABYTE} MB free.", hint)]
    return Checked(f"{free // _MEGABYTE:,} MB free", findings if free < _LEAST_ROOM else [])


def hook(repository: Repository) -> Checked:
    """Having none is a choice. Having one that no commit reaches is a fault."""
    status, folder = hook_status(repository), folder_in_use(repository)
    if status.active:
        return Checked(str(status), [Finding(warning, "") for warning in status.warnings])
    # A manager that was set up later may have pointed core.hooksPath away from kb's hook.
    hooks = (file for one in (folder, *private_folders(repository)) for file in (one.hook, one.legacy))
    traces = any(map(is_kbs, hooks)) or folder.earlier.exists() or folder.framework.exists()
    if repository.top is None or not (traces or managers.entry_for(folder, repository.top).present):
        return Checked(str(status))
    message = f"Commits do not reach kb's hook: {status.reason}."
    if traces and not why_not_kbs_to_change(folder):
        return Checked("", [Finding(message, "installs it again", partial(installing.install, repository))])
    return Checked("", [Finding(message, status.hint or "`kb hook status` says what to add.")])


def settings(_: Repository) -> Checked:
    load_user_settings()
    return Checked(str(settings_path()) if settings_path().exists() else "the defaults")


def model(_: Repository) -> Checked:
    try:
        chosen = load_user_settings()
    except KbError:
        return Checked("not checked, since the settings cannot be read")
    embedder, findings = chosen_embedder(), []
    state = "" if embedder.identity else ", which `kb index` downloads"
    if embedder.identity and not chosen.embedding_url:
        embedder.embed(["kb"], patient=False)
    if chosen.model:
        if (endpoint := chosen_endpoint(chosen)).lacks_key:
            findings.append(Finding(f"{endpoint.host} needs a key.", f"Put it in ${endpoint.key_variable}."))
        with open_audit(writing=False):
            pass
    return Checked(f"{chosen.model or 'none'} for chats; {embedder.name} for search{state}", findings)
