"""Answers about the parts of the system."""

from collections import defaultdict
from collections.abc import Iterator

from kb.base.errors import KbError
from kb.base.text import clipped, first_few
from kb.query.briefing.asking import Asking
from kb.query.briefing.items import Item, Sheet, code_item, in_turns
from kb.query.briefing.records import LINE_LETTERS, record_item
from kb.query.checkouts import open_checkouts, qualified
from kb.query.system.evidence import Locator, is_stale
from kb.query.system.graph import Link, System
from kb.query.system.view import decisions_about, edge_view
from kb.records.graph import WHOLE_REPOSITORY, Node
from kb.records.vocabulary import SYSTEM_KINDS
from kb.sources.ownership import is_test

_NEIGHBOURS_SHOWN = 12
_INWARD = {"calls": "called by", "uses": "used by", "publishes": "published to by", "consumes": "consumed by"}
_SECTIONS = ("part", "edges", "decisions", "endpoints", "dependencies", "methods")


def all_services(asking: Asking) -> Sheet:
    system = _required(asking)
    locator = Locator(system)
    nodes = sorted((one for one in system.nodes if one.kind in SYSTEM_KINDS), key=lambda n: SYSTEM_KINDS.index(n.kind))
    items = [part_item("services" if n.kind == "service" else "others", system, locator, n, outline(n)) for n in nodes]
    return asking.sheet(items, list(map(str, system.problems)), reads_code=False)


def one_service(asking: Asking, name: str, *, dependencies: bool, methods: bool) -> Sheet:
    system = _required(asking)
    node, locator = system.require(name), Locator(system)
    links = [link for link in system.links if node.id in (link.source.id, link.target.id)] if dependencies else []
    decisions = [one for one in decisions_about(system, node) if one.current and asking.may_see(one)]
    lists = {
        "endpoints": [endpoint.route for endpoint in node.endpoints],
        "dependencies": node.dependencies if dependencies else (),
    }
    groups = [
        [part_item("part", system, locator, node, outline(node), ", ".join(node.columns))],
        [_edge_item(locator, link) for link in sorted(links, key=lambda link: link.source.id != node.id)],
        [record_item("decisions", summary) for summary in decisions],
        *([part_item(key, system, locator, node, ", ".join(names))] if names else [] for key, names in lists.items()),
        list(_methods(asking, node)) if methods else [],
    ]
    items = in_turns(groups, (1, 12, 4, 1, 1, 4))
    return asking.sheet(items, list(map(str, system.problems)), reads_code=methods, sections=_SECTIONS)


def part_item(section: str, system: System, locator: Locator, node: Node, *lines: str) -> Item:
    evidence = locator.locate(node.evidence)
    return Item(
        section=section,
        id=node.name,
        status="current",
        date=None,
        grounding=node.grounding,
        source=str(evidence[0]) if evidence else None,
        stale=is_stale(evidence),
        pending=system.is_pending(node),
        text="\n".join(filter(None, lines)),
    )


def outline(node: Node) -> str:
    folder = node.folder and f"code in {qualified(node.repo, node.folder)}"
    return ", ".join(filter(None, [node.kind, node.technology, folder]))


def neighbours(system: System, node: Node) -> str:
    names = defaultdict(list)
    for link in system.links:
        if link.source.id == node.id:
            names[str(link.edge.kind)].append(link.target.name)
        elif link.target.id == node.id:
            names[_INWARD.get(link.edge.kind, "referred to by")].append(link.source.name)
    return "; ".join(f"{verb} {first_few(others, _NEIGHBOURS_SHOWN)}" for verb, others in names.items())


def _required(asking: Asking) -> System:
    if not asking.system.nodes:
        raise KbError("There is no reviewed graph yet.", "Ask a person to run `kb scan`, and to review what it finds.")
    return asking.system


def _edge_item(locator: Locator, link: Link) -> Item:
    edge = edge_view(locator, link)
    return Item(
        section="edges",
        id=f"{edge.source} {edge.kind} {edge.to}",
        status="current",
        date=None,
        # One with no evidence is a reviewer's own.
        grounding="structural" if edge.evidence else "stated",
        source=str(edge.evidence[0]) if edge.evidence else None,
        stale=edge.stale,
        pending=edge.pending,
        text=", ".join(
            filter(None, [link.target.technology, first_few([*edge.topics, *edge.through], _NEIGHBOURS_SHOWN)])
        ),
    )


def _methods(asking: Asking, node: Node) -> Iterator[Item]:
    if node.folder is None:
        raise KbError(f"The graph knows no folder with the code of {node.name}.", "Ask without include_methods.")
    prefix = "" if node.folder == WHOLE_REPOSITORY else f"{node.folder}/"
    with open_checkouts(asking.repository, asking.progress) as checkouts:
        if (checkout := checkouts.get(node.repo)) is None:
            raise KbError(f"Its code is in {node.repo}, which is not checked out here.", "Ask without include_methods.")
        for path in (path for path in checkout.symbols.files() if path.startswith(prefix) and not is_test(path)):
            symbols = checkout.symbols.symbols_in(path)
            lines = [f"{symbol.line}: {clipped(symbol.signature or symbol.name, LINE_LETTERS)}" for symbol in symbols]
            if lines:
                yield code_item("methods", path, node.repo, path, "\n".join(lines))
