"""What a change to a file or a function would touch."""

from pathlib import Path
from typing import NamedTuple

from kb.base.errors import KbError
from kb.base.progress import silently
from kb.index.catalog import Catalog
from kb.index.mentions import names_in_code
from kb.index.symbols import End
from kb.query.calls import Step, follow, starting_points
from kb.query.checkouts import Checkout
from kb.query.governance.patterns import Patterns
from kb.query.system.coupling import Coupled, coupled_files
from kb.query.system.dependants import decisions_mentioning, dependants
from kb.query.system.graph import System
from kb.query.system.workspace import Workspace
from kb.query.why import governed
from kb.records.graph import Node
from kb.records.summary import Summary
from kb.records.vocabulary import SYSTEM_KINDS
from kb.sources.ownership import is_test


class Touched(NamedTuple):
    name: str
    why: str


class Impact(NamedTuple):
    repo: str | None
    paths: list[str]
    callers: list[Step]
    importers: list[str]
    services: list[Touched]
    coupled: list[Coupled]
    # Each with the reason why it is listed. Current decisions come first.
    decisions: list[tuple[Summary, str]]


def impact(workspace: Workspace, target: str, folder: Path, depth: int) -> Impact:
    """`target` is a file or a folder, as seen from `folder` or from the top of a checkout; else a symbol, or a node."""
    checkout, path = _as_path(workspace, target, folder)
    if path is None:
        try:
            checkout, symbols = workspace.checkouts.symbols_named(target)
        except KbError:
            if workspace.system and (node := workspace.system.find(target)) and node.kind in SYSTEM_KINDS:
                return _of_node(workspace.system, node, depth)
            raise
        paths, importers = sorted({symbol.path for symbol in symbols}), []
        starts = starting_points(checkout.symbols, symbols)
    else:
        paths = [path]
        files = [file for file in checkout.symbols.files() if f"{file}/".startswith(f"{path}/")]
        starts = [End(file, symbol.name) for file in files for symbol in checkout.symbols.symbols_in(file)]
        importers = sorted({other for file in files for other in checkout.symbols.importers(file)} - set(files))
    inside = set(starts)
    steps = follow(checkout.symbols, starts, "callers", depth, guesses=False)
    callers = [step for step in steps if step.edge.source not in inside and step.edge.source.path != path]
    callers.sort(key=lambda step: is_test(step.edge.source.path))
    coupled = [one for each in paths for one in coupled_files(checkout.repository, each) if one.path not in paths]
    system = workspace.system
    services = _services(system, checkout.name, paths, [step.edge.source.path for step in callers]) if system else []
    decisions = _decisions(system, checkout.name, paths, {end.name for end in starts}) if system else []
    return Impact(checkout.name, paths, callers, importers, services, coupled, decisions)


def _of_node(system: System, node: Node, depth: int) -> Impact:
    services = [Touched(*item) for item in dependants(system, node, depth).items()]
    decisions = [(summary, f"concerns {node.name}") for summary in decisions_mentioning(system, node)]
    return Impact(node.repo, [], [], [], services, [], decisions)


def _as_path(workspace: Workspace, target: str, folder: Path) -> tuple[Checkout, str | None]:
    repo, _, inside = target.partition(":")
    named = workspace.checkouts.get(repo) if inside else None
    for checkout in [named] if named else workspace.checkouts:
        if top := checkout.repository.top:
            for candidate in ((base / (inside if named else target)).resolve() for base in (folder, top)):
                if candidate != top and candidate.is_relative_to(top) and candidate.exists():
                    return checkout, candidate.relative_to(top).as_posix()
    return workspace.checkouts.own, None


def _services(system: System, repo: str | None, paths: list[str], calling: list[str]) -> list[Touched]:
    reasons: dict[str, str] = {}
    for files, why in ((paths, "holds it"), (calling, "calls it")):
        for node in (node for path in files for node in system.services_holding(repo, path)):
            reasons.setdefault(node.name, why)
    for link in system.links:
        if any(item.repo == repo and item.path in paths for item in link.edge.evidence):
            reasons.setdefault(link.source.name, "has an edge that is stated there")
    changed = set(reasons)
    for link in system.links:
        if link.target.name in changed and link.source.kind == "service":
            reasons.setdefault(link.source.name, f"{link.edge.kind} {link.target.name}")
    return [Touched(*item) for item in reasons.items()]


def _decisions(system: System, repo: str | None, paths: list[str], symbols: set[str]) -> list[tuple[Summary, str]]:
    holders = {node.name for path in paths for node in system.services_holding(repo, path)}
    spellings = symbols | {name.rpartition(".")[2] for name in symbols}
    patterns = Patterns(system.catalog.headers.values() if repo is None else ())
    covered = {record_id for path in paths for form in (path, f"{path}/") for record_id, _ in patterns.covering(form)}
    cited = _cited_in(system.catalog, paths) if repo is None else set()
    found = []
    for summary in (one for one in system.catalog.summaries.values() if one.is_the_teams):
        named = spellings & names_in_code(system.catalog.snapshot.records[summary.id].body)
        if summary.id in covered:
            found.append((0, summary, "applies to it"))
        elif summary.id in cited:
            found.append((0, summary, "is named by a comment there"))
        elif named:
            found.append((1, summary, f"names {min(named)}"))
        elif about := holders.intersection(summary.services):
            found.append((2, summary, f"concerns {min(about)}"))
    return [
        (summary, why) for _, summary, why in sorted(found, key=lambda one: (not one[1].current, one[0], one[1].id))
    ]


def _cited_in(catalog: Catalog, paths: list[str]) -> set[str]:
    top = catalog.store.repository.top or Path()
    answers = (governed(catalog, f"./{path}", top, silently, unverified=True).grounds for path in paths)
    return {key for grounds in answers for key in grounds if any(ground.by == "comment" for ground in grounds[key])}
