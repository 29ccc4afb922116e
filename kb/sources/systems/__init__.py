"""Reads which services, stores and queues a repository describes, and what connects them."""

from collections.abc import Sequence

from kb.sources.codebase import Codebase
from kb.sources.facts import FoundEndpoint, Graph
from kb.sources.systems.configuration_servers import services_only_configured
from kb.sources.systems.deployment import DEPLOYMENTS
from kb.sources.systems.deployment.dapr import dapr_components
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.discovery import find_components
from kb.sources.systems.edges import FINDERS
from kb.sources.systems.edges.links import Links
from kb.sources.systems.folders import Folders
from kb.sources.systems.graph import to_graph
from kb.sources.systems.leads import Contracts, find_leads
from kb.sources.systems.projects import Projects
from kb.sources.systems.scope import running_files, sample_files
from kb.sources.systems.service_files import read_services
from kb.sources.systems.system import System

__all__ = ["read_system"]


def read_system(code: Codebase, endpoints: Sequence[FoundEndpoint], contracts: Contracts | None = None) -> Graph:
    """A service that is the whole repository, and that no file names, is called "."."""
    paths = running_files(code.paths)
    projects = Projects(code, paths, endpoints)
    deployments = [read(code, paths) for read in DEPLOYMENTS]
    if not any(deployments):
        deployments = _shown_in_samples(code, projects)
    components = find_components(code.paths, projects, deployments)
    components += services_only_configured(code, paths, components)
    services = read_services(code, paths, components, endpoints)
    system = System(components, services, endpoints, dapr_components(code, paths))
    links = Links()
    for find in FINDERS:
        find(system, links)
    graph, leads = to_graph(system, links), find_leads(system, links, contracts or {})
    for node in graph.nodes:
        node.leads = tuple(leads.get(node.name, ()))
    return graph


def _shown_in_samples(code: Codebase, projects: Projects) -> list[list[Workload]]:
    """Some keep their only deployment as a sample. It counts if it runs several images that are built here."""
    images = {folder for folder, project in projects.by_folder.items() if project.dockerfile}
    if len(images) < 2:
        return []
    deployments = [read(code, sample_files(code.paths)) for read in DEPLOYMENTS]
    workloads = [workload for deployment in deployments for workload in deployment]
    folders = Folders(code.paths, projects, workloads)
    return deployments if len(images.intersection(map(folders.of, workloads))) > 1 else []
