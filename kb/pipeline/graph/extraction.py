"""Finds the nodes and edges in one commit, together with the linked repositories that are scanned from here."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from kb.base.patterns import compile_patterns
from kb.base.text import printable
from kb.index.codebase import Blob, CommittedCode
from kb.pipeline.graph.assembly import Assembly
from kb.pipeline.passes import Task
from kb.records.graph import UNNAMED_SERVICE, Edge, Endpoint, Evidence, Node
from kb.records.types import Problem
from kb.sources.inventory import find_dependencies, find_endpoints, find_entities, find_resources
from kb.sources.ownership import is_foreign
from kb.sources.systems import read_system
from kb.store.linked import has_graph, linked_repositories
from kb.store.store import Store

# Raise this whenever a file may read differently.
GRAPH_VERSION = 1


@dataclass
class Extraction:
    nodes: list[Node]
    warnings: list[Problem]
    unreadable: list[Problem]
    # Files, and whole repositories with no path, about which this scan knows nothing.
    unknown: set[tuple[str | None, str | None]]

    def cannot_judge(self, evidence: Evidence) -> bool:
        # Any value may have come to pass through a .env above it, since evidence is not rewritten for that.
        defaults = ((folder / ".env").as_posix() for folder in PurePosixPath(evidence.path).parents)
        paths = (evidence.path, None, *defaults) if self.unknown else ()
        return any((evidence.repo, path) in self.unknown for path in paths)


def extract(task: Task) -> Extraction:
    store, files, progress = task.proposal.store, task.files, task.progress
    linked = linked_repositories(store)
    # One that has a reviewed graph of its own speaks for itself.
    guests = {name: other for name, other in linked.stores.items() if not has_graph(other) and name != UNNAMED_SERVICE}
    # Side by side in folders of their own, the repositories read like one.
    prefix = f"{UNNAMED_SERVICE}/" if guests else ""
    excluded = compile_patterns(store.settings.exclude)
    blobs = _blobs(store, {path: blob for path, blob in files.items() if not excluded.match_file(path)}, prefix)
    for name, other in guests.items():
        blobs |= _blobs(other, other.objects.files(other.require_source_tip()), f"{name}/")
    code = CommittedCode(store, blobs, GRAPH_VERSION, progress)

    endpoints = find_endpoints(code)
    assembly = Assembly(several_repositories=bool(guests))
    assembly.add_system(read_system(code, endpoints), endpoints, find_dependencies(code))
    assembly.add(find_resources(code))
    assembly.add(find_entities(code))

    problems = [Problem(path.removeprefix(prefix), p.line, p.message) for path, p in sorted(code.problems.items())]
    unknown = {*map(assembly.locate, code.problems), *((name, None) for name in linked.missing)}
    for hiding, paths in _hidden(task).items():
        problems.append(Problem(hiding, None, "it is now a link or a submodule, and kb follows neither"))
        unknown |= {(None, path) for path in paths}
    return Extraction(assembly.nodes, [*linked.missing.values(), *assembly.warnings], problems, unknown)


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
    usable = (path for path in files if not is_foreign(path) and (path.isprintable() or printable(path) == path))
    return {prefix + path: Blob(store.objects, files[path]) for path in usable}
