"""The lists of linked repositories: the team's in kb.yaml, and the user's own. Reading them uses no network."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.user_settings import load_user_settings
from kb.records.types import Problem
from kb.store import addresses
from kb.store.credentials import is_known_host
from kb.store.mirrors import mirror_of
from kb.store.store import Store


class Project(NamedTuple):
    name: str
    listed: Literal["here", "team", "personal"]
    # As its list has it.
    entry: str
    # It is read in its checkout if it has one, and else in a copy fetched from its URL.
    checkout: Path | None = None
    url: str | None = None
    # Why it has neither.
    refusal: str = ""
    # Only kb.yaml names its host, so git does not sign in there.
    anonymous: bool = False

    @property
    def address(self) -> str:
        return addresses.split_entry(self.entry)[1]

    @property
    def folder(self) -> Path | None:
        return self.checkout or (mirror_of(self.url) if self.url else None)

    def problem(self, message: str) -> Problem:
        return Problem(f"linked repository {self.name}", None, message)

    def open(self, *, dry: bool = False) -> Store:
        """A checkout may have no knowledge branch."""
        if (folder := self.folder) is None:
            raise KbError(self.refusal)
        if not self.checkout and not folder.exists():
            raise KbError("it was never fetched. Run `kb projects update`")
        repository = Repository(folder, elsewhere=True)
        # git looks upwards from a folder that is no repository any more, and may find another.
        if folder.resolve() not in (repository.top, repository.git_dir):
            raise KbError(f"{folder} is not a repository")
        store = Store(repository, dry=dry)
        if not store.tip:
            store.require_source_tip()
        return store


class Linked(NamedTuple):
    # By name. kb only reads them.
    stores: dict[str, Store]
    # Those that cannot be read here, by name.
    missing: dict[str, Problem]


def linked_repositories(store: Store) -> Linked:
    """The team's."""
    return opened(team_list(store), dry=store.dry)


def opened(projects: Iterable[Project], *, dry: bool = False) -> Linked:
    linked = Linked({}, {})
    for project in sorted(projects):
        try:
            linked.stores[project.name] = project.open(dry=dry)
        except KbError as error:
            linked.missing[project.name] = project.problem(error.message)
    return linked


def team_list(store: Store, entries: Iterable[str] | None = None) -> list[Project]:
    """Anyone may have written kb.yaml, so it reaches nothing on this machine unless git's settings allow it."""
    repository, projects = store.repository, []
    if not (entries := store.settings.linked if entries is None else entries):
        return []
    own = name_of(repository)
    # Repositories may share one list, which then names each of them too.
    for name, entry in _named(entries, {own}, {addresses.identity_of(address_of(repository)), own.casefold()}):
        project = Project(name, "team", entry)
        if (place := repository.config.get(place_key(name))) and addresses.is_path(place):
            project = project._replace(checkout=Path(place).expanduser())
        elif place:
            project = _fetched_from(place, project)
        elif addresses.is_name(project.address):
            project = project._replace(refusal=f"it is not checked out here. {_how_to_place(name)}")
        elif addresses.is_local(project.address) and repository.config.get("protocol.file.allow") != "always":
            project = project._replace(refusal=f"kb.yaml may not name a path by itself. {_how_to_place(name)}")
        else:
            anonymous = not is_known_host(repository, project.address)
            project = _fetched_from(project.address, project._replace(anonymous=anonymous))
        projects.append(project)
    return projects


def personal_list() -> list[Project]:
    projects = (Project(name, "personal", entry) for name, entry in _named(load_user_settings().projects, set(), set()))
    return [
        one._replace(checkout=Path(one.address).expanduser())
        if addresses.is_path(one.address)
        else _fetched_from(one.address, one)
        for one in projects
    ]


def names_in_common(store: Store, other: Store) -> dict[str, str]:
    """Each name in the other's list, with the name that this repository has for the same link. Itself is ""."""
    if not other.settings.linked:
        return {}
    ours = {addresses.identity_of(project.address): project.name for project in team_list(store)}
    ours[addresses.identity_of(address_of(store.repository))] = ""
    return {one.name: ours.get(addresses.identity_of(one.address), one.name) for one in team_list(other)}


def place_key(name: str) -> str:
    """The git setting that tells where this clone reads one of the team's repositories."""
    return f"kb.{name}.place"


def has_graph(store: Store) -> bool:
    return bool(store.tip and store.snapshot(store.reviewed).nodes)


def address_of(repository: Repository) -> str:
    return repository.config.get("remote.origin.url") or str(repository.top or repository.common_dir)


def name_of(repository: Repository) -> str:
    return addresses.repository_name(address_of(repository))


def _named(entries: Iterable[str], taken: set[str], seen: set[str]) -> Iterator[tuple[str, str]]:
    """The earlier of two namesakes keeps the name, so that adding to a list renames nothing."""
    for entry in entries:
        wanted, address = addresses.split_entry(entry)
        if (identity := addresses.identity_of(address)) not in seen:
            seen.add(identity)
            taken.add(name := addresses.free_name(address, taken, wanted))
            yield name, entry


def _fetched_from(address: str, project: Project) -> Project:
    try:
        return project._replace(url=addresses.require_fetchable(address))
    except KbError as error:
        return project._replace(refusal=error.message)


def _how_to_place(name: str) -> str:
    return f"`kb projects add PATH --team --name {name}` lets this clone read it"
