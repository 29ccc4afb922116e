"""The other repositories of the system: those that kb.yaml links, as far as the user has them checked out."""

from pathlib import Path
from typing import NamedTuple

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.user_settings import load_user_settings
from kb.records.types import Problem
from kb.store.store import Store


class Linked(NamedTuple):
    # By name. kb only reads them.
    stores: dict[str, Store]
    # Those that cannot be read here, by name.
    missing: dict[str, Problem]


def linked_repositories(store: Store) -> Linked:
    """A path comes only from the user's own settings. kb.yaml, which anyone may have written, gives only names."""
    linked = Linked({}, {})
    if not store.settings.linked:
        return linked
    checkouts, failures = _checkouts()
    for name in sorted(set(map(repository_name, store.settings.linked)) - {name_of(store.repository)}):
        try:
            if name not in checkouts:
                raise failures.get(name) or KbError("it is not checked out here; see `kb config checkouts`")
            other = Store(checkouts[name], dry=store.dry)
            other.require_source_tip()
            linked.stores[name] = other
        except KbError as error:
            linked.missing[name] = Problem(f"linked repository {name}", None, error.message)
    return linked


def has_graph(store: Store) -> bool:
    return bool(store.tip and store.snapshot(store.reviewed).nodes)


def repository_name(address: str) -> str:
    """`git@host:team/orders.git` and `orders` both name orders."""
    return address.replace("\\", "/").rstrip("/").replace(":", "/").rpartition("/")[2].removesuffix(".git")


def name_of(repository: Repository) -> str:
    return repository_name(repository.config.get("remote.origin.url") or str(repository.top or repository.common_dir))


def _checkouts() -> tuple[dict[str, Repository], dict[str, KbError]]:
    """A checkout goes by its folder's name and by its origin's."""
    found: dict[str, Repository] = {}
    failures = {}
    for folder in (Path(path).expanduser() for path in load_user_settings().checkouts):
        try:
            if not folder.is_absolute():
                raise KbError(f"its checkout, {folder}, must be given as a full path")
            repository = Repository(folder, elsewhere=True)
            found |= {folder.name: repository, name_of(repository): repository}
        except KbError as error:
            failures[folder.name] = error
    return found, failures
