"""Every project that the user can read: this one, the team's and their own. None of this may reach a branch."""

from collections.abc import Iterable
from contextlib import suppress

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.records.types import Problem
from kb.store.addresses import free_name, identity_of
from kb.store.linked import Linked, Project, address_of, name_of, personal_list, team_list
from kb.store.store import Store


def all_projects(repository: Repository | None) -> Linked:
    """Each store has a knowledge branch. This repository is left out if it has none."""
    projects, problems = listed_projects(repository)
    linked = with_knowledge(projects)
    return Linked(linked.stores, problems | linked.missing)


def listed_projects(
    repository: Repository | None, *, personal: bool = True
) -> tuple[list[Project], dict[str, Problem]]:
    """Each once, under a name of its own. Also tells if this repository's list cannot be read."""
    shared, problems = [], {}
    if repository:
        folder = repository.top or repository.common_dir
        here = Project(name_of(repository), "here", address_of(repository), checkout=folder)
        try:
            store = Store(repository)
            shared = [here, *team_list(store)] if store.tip else []
        except KbError as error:
            problems[here.name] = here.problem(error.message)
    projects = {project.name: project for project in shared}
    known = {identity: project for project in shared for identity in _identities(project)}
    for project in personal_list() if personal else ():
        twin = next(filter(None, map(known.get, _identities(project, ask_origin=bool(shared)))), None)
        if twin is None:
            name = free_name(project.address, {*projects, *problems}, project.name)
            projects[name] = project._replace(name=name)
        elif not twin.checkout and (project.checkout or not twin.url):
            projects[twin.name] = twin._replace(checkout=project.checkout, url=twin.url or project.url)
    return list(projects.values()), problems


def every_entry(repository: Repository | None) -> tuple[list[Project], list[Problem]]:
    """Both lists as they are kept, where a repository may be in each, and a name may stand for two."""
    projects, problems = listed_projects(repository, personal=False)
    return [*(one for one in projects if one.listed == "team"), *personal_list()], list(problems.values())


def project_named(repository: Repository | None, name: str, *, personal: bool = True) -> Store:
    found = with_knowledge(one for one in listed_projects(repository, personal=personal)[0] if one.name == name)
    if name not in found.stores:
        cause = found.missing.get(name) or f"No linked repository is called {name}."
        raise KbError(str(cause), "`kb projects list` shows them.")
    return found.stores[name]


def with_knowledge(projects: Iterable[Project]) -> Linked:
    linked = Linked({}, {})
    for project in projects:
        try:
            linked.stores[project.name] = knowledge_of(project)
        except KbError as error:
            linked.missing[project.name] = project.problem(error.message)
    return linked


def knowledge_of(project: Project, *, dry: bool = False) -> Store:
    store = project.open(dry=dry)
    if not store.tip:
        raise KbError(f"it has no `{store.names.branch}` branch. Run `kb scan` there")
    return store


def _identities(project: Project, *, ask_origin: bool = False) -> list[str]:
    known = [project.address, *([str(project.checkout)] if project.checkout else [])]
    if ask_origin and project.checkout:
        # Opening it names the fault.
        with suppress(KbError):
            known.append(address_of(Repository(project.checkout, elsewhere=True)))
    return list(map(identity_of, known))
