"""Finds a system's services, stores and queues: what is deployed, and the programs that nothing here deploys."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kb.sources.names import image_name, letters
from kb.sources.paths import file_name, folder_of, upwards
from kb.sources.systems.component import Component
from kb.sources.systems.deployment.workload import Workload, arguments
from kb.sources.systems.folders import Folders
from kb.sources.systems.merging import merge_workloads
from kb.sources.systems.projects import Project, Projects
from kb.sources.systems.technologies import technology_named, technology_of_image
from kb.sources.systems.twin_stores import merge_twin_stores

_STORE_NAME = re.compile(r"(?:^|[-_])(?:db|database)$")
_SERVER_PASSWORD = re.compile(r"(?:MYSQL|MARIADB)_(?:ROOT|ALLOW_EMPTY)_PASSWORD|MONGO_INITDB_\w+|POSTGRES_PASSWORD")


def find_components(paths: Iterable[str], projects: Projects, deployments: Sequence[list[Workload]]) -> list[Component]:
    folders = Folders(paths, projects, (workload for deployment in deployments for workload in deployment))
    for workload in (workload for deployment in deployments for workload in deployment):
        # A store with its schema built in is the same store as its plain image in another deployment.
        if (built := projects.dockerfiles.get(workload.dockerfile or "")) and technology_of_image(built.base):
            workload.image = workload.image or built.base
    components = merge_workloads([[(each, folders.of(each)) for each in workloads] for workloads in deployments])
    for component in components:
        _classify(component, projects)
        if component.folder is None:
            # Its code is in another repository, which is likely to be named like the folder that it is built from.
            component.aliases.update(name for each in component.workloads for name in folders.missing(each)[:1])
    declared = [{line for workload in deployment for line in workload.evidence} for deployment in deployments]
    deployed_by = {c: {n for n, lines in enumerate(declared) if not lines.isdisjoint(c.evidence)} for c in components}
    components = merge_twin_stores(components, deployed_by)
    _claim_root(components, projects)
    components += list(_undeployed(components, projects))
    _add_own_libraries(components, folders, projects)
    _describe(components, projects)
    return components


def _dockerfile(component: Component, projects: Projects) -> str | None:
    project = projects.by_folder.get(component.folder or "")
    named = (*(workload.dockerfile for workload in component.workloads), project.dockerfile if project else None)
    return next((path for path in named if path in projects.dockerfiles), None)


def _classify(component: Component, projects: Projects) -> None:
    project = projects.by_folder.get(component.folder or "")
    is_program = project is not None and project.has_manifest
    images = [] if is_program else [*(workload.image for workload in component.workloads), component.name]
    if path := _dockerfile(component, projects):
        images.insert(0, projects.dockerfiles[path].base)
    component.technology = next(filter(None, map(technology_of_image, images)), None)
    if component.technology:
        component.kind = component.technology.kind
    elif not is_program and _STORE_NAME.search(component.name):
        keys = [setting.key for workload in component.workloads for setting in workload.settings]
        component.kind = "datastore"
        component.technology = technology_named(" ".join(filter(_SERVER_PASSWORD.fullmatch, keys)))


def _claim_root(components: list[Component], projects: Projects) -> None:
    """A repository that is one program, and deploys one image of its own, deploys that program."""
    root = projects.by_folder.get(".")
    services = [each for each in components if each.kind == "service"]
    if root and root.evidence and not any(each.folder for each in services):
        shipped = [each for each in services if any(w.evidence[0].text.startswith("name:") for w in each.workloads)]
        if len({image_name(each.workloads[0].image) for each in shipped}) == 1:
            for each in shipped:
                each.folder = "."


def _undeployed(components: list[Component], projects: Projects) -> Iterable[Component]:
    claimed = {each.folder for each in components if each.folder}
    claimed |= {folder_of(path) for each in components if (path := _dockerfile(each, projects))} - {"."}
    runnable = [project for _, project in sorted(projects.by_folder.items()) if project.evidence]
    # A folder that holds services is their workspace, and no service itself.
    inner = claimed | {each.folder for each in runnable if each.dockerfile or each.registered}
    workspaces = {above for folder in inner for above in list(upwards(folder))[1:]}
    names = {letters(name) for each in components for name in each.aliases}
    for project in runnable:
        within = set(upwards(project.folder)) - {"."} or {"."}
        if project.folder not in workspaces and claimed.isdisjoint(within):
            folder = "." if project.folder == "src" else project.folder.removesuffix("/src")
            name = _name(project, folder)
            name = folder.replace("/", "-") if letters(name) in names else name
            names.add(letters(name))
            claimed.add(folder)
            component = Component(name, list(project.evidence), folder=folder)
            _classify(component, projects)
            # Beside a deployed system, a store's image that nothing runs is a leftover.
            if component.kind == "service" or not any(each.folder for each in components):
                yield component


def _name(project: Project, folder: str) -> str:
    return project.registered or (project.names[0] if folder == "." and project.names else file_name(folder))


def _add_own_libraries(components: list[Component], folders: Folders, projects: Projects) -> None:
    """A library that one service alone refers to is a part of it."""
    beside = {each: folders.beside(each.folder) for each in components if each.folder}
    users = Counter(folder for each, more in beside.items() for folder in (each.folder, *more))
    for component, more in beside.items():
        for project in filter(None, map(projects.by_folder.get, more)):
            component.clients |= project.clients
        component.more_folders = [folder for folder in more if users[folder] == 1]


def _describe(components: list[Component], projects: Projects) -> None:
    """Adds what the projects in each one's folder say of it."""
    owners = defaultdict(list)
    for component in components:
        for folder in (component.folder, *component.more_folders):
            owners[folder].append(component)
        if path := _dockerfile(component, projects):
            dockerfile = projects.dockerfiles[path]
            component.settings += [
                entry.at(path) for entry in (*dockerfile.environment, *arguments(dockerfile.command))
            ]
        component.settings += [setting for each in reversed(component.workloads) for setting in each.settings]
    for folder, project in projects.by_folder.items():
        sharing = next((owners[above] for above in upwards(folder) if above in owners), [])
        for component in sharing:
            component.clients = project.clients | component.clients
            if len(sharing) == 1 and component.folder == folder:
                component.ports.update(project.ports)
                component.aliases.update(filter(None, [project.registered]))
