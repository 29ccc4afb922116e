"""Finds the nodes and edges in one commit, together with the linked repositories that are scanned from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from kb.base.patterns import compile_patterns
from kb.base.progress import Progress
from kb.base.text import printable
from kb.index.codebase import Blob, CommittedCode
from kb.pipeline.graph.assembly import Assembly
from kb.pipeline.graph.neighbours import Neighbours
from kb.pipeline.passes import Task
from kb.records.graph import UNNAMED_SERVICE, Edge, Endpoint, Evidence, Node
from kb.records.types import Mark, Problem
from kb.sources.inventory import find_dependencies, find_endpoints, find_entities, find_resources
from kb.sources.inventory.endpoints.grpc import described_methods
from kb.sources.ownership import is_foreign
from kb.sources.systems import read_system
from kb.store.objects import Files
from kb.store.store import Store

# Raise this whenever a file may read differently.
GRAPH_VERSION = 3


@dataclass
class Extraction:
    nodes: list[Node]
    warnings: list[Problem]
    unreadable: list[Problem]
    # Files, and whole repositories with no path, about which this scan knows nothing.
    unknown: set[tuple[str | None, str | None]]
    # How far each linked repository has been read.
    marks: dict[str, Mark] = field(default_factory=dict)

    def cannot_judge(self, evidence: Evidence) -> bool:
        # Any value may have come to pass through a .env above it, since evidence is not rewritten for that.
        defaults = ((folder / ".env").as_posix() for folder in PurePosixPath(evidence.path).parents)
        paths = (evidence.path, None, *defaults) if self.unknown else ()
        return any((evidence.repo, path) in self.unknown for path in paths)


def extract(task: Task) -> Extraction:
    neighbours = Neighbours(task.proposal.store, task.last)
    read_with = partial(read_graph, task.proposal.store, task.files, task.progress)
    read = neighbours.guests
    found = read_with(read)
    if neighbours.peers and any(node.kind == "service" and not node.folder for node in found.nodes):
        # Some facts show only where a service's code meets its deployment, so a peer that runs from here is read too.
        found = read_with(read | neighbours.peers)
        deployed = neighbours.deployed_from_here(found.nodes)
        read = read | deployed
        if deployed != neighbours.peers:
            found = read_with(read)
        routes = {name: _routes_alone(task, name, other) for name, other in deployed.items()}
        found.nodes = list(neighbours.ours_of(found.nodes, routes))
    found.warnings[:0] = neighbours.missing.values()
    found.unknown |= {(name, None) for name in neighbours.missing}
    found.marks = neighbours.marks(read, GRAPH_VERSION)
    for hiding, paths in _hidden(task).items():
        found.unreadable.append(Problem(hiding, None, "it is now a link or a submodule, and kb follows neither"))
        found.unknown |= {(None, path) for path in paths}
    return found


def read_graph(store: Store, files: Files, progress: Progress, others: Mapping[str, Store] | None = None) -> Extraction:
    """Side by side in folders of their own, several repositories read like one."""
    prefix = f"{UNNAMED_SERVICE}/" if others else ""
    blobs = _blobs(store, files, prefix)
    for name, other in (others or {}).items():
        blobs |= _blobs_of_linked(name, other)
    code = CommittedCode(store, blobs, GRAPH_VERSION, progress)

    endpoints = find_endpoints(code)
    assembly = Assembly(several_repositories=bool(others))
    assembly.add_system(read_system(code, endpoints, described_methods(code)), endpoints, find_dependencies(code))
    assembly.add(find_resources(code))
    assembly.add(find_entities(code))

    problems = [Problem(path.removeprefix(prefix), p.line, p.message) for path, p in sorted(code.problems.items())]
    return Extraction(assembly.nodes, assembly.warnings, problems, set(map(assembly.locate, code.problems)))


def _routes_alone(task: Task, name: str, other: Store) -> set[str]:
    code = CommittedCode(task.proposal.store, _blobs_of_linked(name, other), GRAPH_VERSION, task.progress)
    return {endpoint.route for endpoint in find_endpoints(code)}


def _hidden(task: Task) -> dict[str, list[str]]:
    """Each link or submodule that stands where the graph's evidence was, with the paths that it hides."""
    cited = set()
    for node in (*task.proposal.reviewed.nodes.values(), *task.proposal.proposed.nodes.values()):
        parts: list[Node | Edge | Endpoint] = [node, *node.edges, *node.endpoints]
        cited |= {item.path for part in parts for item in part.evidence if item.repo is None}
        cited |= {node.folder} if node.folder and node.repo is None else set()
    missing = sorted(cited - task.files.keys())
    opaque = task.proposal.store.objects.opaque_paths(task.commit) if missing else []
    return {one: paths for one in opaque if (paths := [path for path in missing if f"{path}/".startswith(f"{one}/")])}


def _blobs(store: Store, files: Mapping[str, str], prefix: str) -> dict[str, Blob]:
    excluded = compile_patterns(store.settings.exclude)
    own = (path for path in files if not is_foreign(path) and not excluded.match_file(path))
    usable = (path for path in own if path.isprintable() or printable(path) == path)
    return {prefix + path: Blob(store.objects, files[path]) for path in usable}


def _blobs_of_linked(name: str, other: Store) -> dict[str, Blob]:
    return _blobs(other, other.objects.files(other.require_source_tip()), f"{name}/")
