"""Reads which services, stores and queues a repository describes, and what connects them."""

from collections.abc import Sequence

from kb.sources.codebase import Codebase
from kb.sources.facts import FoundEndpoint, Graph
from kb.sources.systems.configuration_servers import services_only_configured
from kb.sources.systems.deployment import DEPLOYMENTS
from kb.sources.systems.discovery import find_components
from kb.sources.systems.edges import FINDERS
from kb.sources.systems.edges.links import Links
from kb.sources.systems.graph import to_graph
from kb.sources.systems.projects import Projects
from kb.sources.systems.scope import running_files
from kb.sources.systems.system import System

__all__ = ["read_system"]


def read_system(code: Codebase, endpoints: Sequence[FoundEndpoint]) -> Graph:
    """A service that is the whole repository, and that no file names, is called "."."""
    paths = running_files(code.paths)
    deployments = [read(code, paths) for read in DEPLOYMENTS]
    components = find_components(code.paths, Projects(code, paths, endpoints), deployments)
    components += services_only_configured(code, paths, components)
    system = System(code, paths, components, endpoints)
    links = Links()
    for find in FINDERS:
        find(system, links)
    return to_graph(system, links)
