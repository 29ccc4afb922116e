"""The sections that follow from the graph and the code."""

import re
from collections.abc import Iterator
from itertools import groupby

from kb.base.errors import Unreadable
from kb.base.limits import MAX_CODE_BYTES
from kb.base.markdown import code, plain
from kb.base.text import decode_text
from kb.query.checkouts import qualified
from kb.query.system.graph import Link
from kb.query.system.pictures import as_mermaid
from kb.query.system.view import view
from kb.sources.ownership import is_foreign
from kb.spec.writing.markup import block, bullets, names, paragraphs, table, titled
from kb.spec.writing.paths import drawn
from kb.spec.writing.services import tables_of
from kb.spec.writing.survey import Survey

_MOST_NEIGHBOURS = 12
_MOST_TABLES = 10


def current_architecture(survey: Survey) -> str:
    if not survey.concerned:
        return survey.why_no_services
    rows = [
        (code(one.node.name), code(qualified(one.node.repo, one.node.folder or "")), _sentence("; ".join(one.reasons)))
        for one in survey.concerned
    ]
    services = table(("Service", "Code", "Why it is here"), rows)
    return paragraphs(services, _diagram(survey), titled("Data", bullets(_data(survey))))


def call_paths(survey: Survey) -> str:
    paths = survey.paths
    flows = [block(drawn(root)) for root in paths.flows] or ["No route was traced into these services."]
    signatures = [
        f"In {code(qualified(*where))}:\n\n{block(one.text for one in found)}"
        for where, found in groupby(
            sorted(paths.signatures, key=lambda one: (survey.services.index(one.service), one.symbol.path)),
            lambda one: (one.repo, one.symbol.path),
        )
    ]
    return paragraphs(*flows, titled("Signatures", paragraphs(*signatures)), titled("Contracts", _contracts(survey)))


def impact(survey: Survey) -> str:
    if not survey.concerned:
        return "This is unknown until the services are."
    own = survey.links_from(survey.services)
    rows = [_row(survey, link, "Breaks if what it calls changes") for link in survey.links_into(survey.services)]
    rows += [_row(survey, link, "Shares the data") for link in survey.links_into(_targets(own, "datastore"))]
    rows += [_row(survey, link, "Breaks if the messages change") for link in consumers(survey)]
    reached = [step for step in survey.paths.endpoints if step.service not in survey.services]
    for service in dict.fromkeys(step.service for step in reached):
        routes = names(step.name for step in reached if step.service == service)
        rows.append((code(service), f"Serves {routes}", "Is on the call paths above"))
    called = [link.target.name for link in own if link.edge.kind == "calls"]
    rest = [name for name in called if name not in {*survey.services, *(step.service for step in reached)}]
    return paragraphs(
        table(("Service", "What it does", "Why it matters"), rows)
        or "The reviewed graph has no other service that calls these, shares their data or reads their messages.",
        f"Also called by the services concerned: {names(rest, 20)}." if rest else "",
    )


def consumers(survey: Survey) -> list[Link]:
    """One that merely uses the broker counts only where the graph cannot tell who consumes from it."""
    found: dict[tuple[str, str], Link] = {}
    for own in survey.links_from(survey.services):
        if own.target.kind == "queue" and own.edge.kind != "consumes":
            others = survey.links_into([own.target.name])
            known = [link for link in others if link.edge.kind == "consumes"]
            for link in known or [link for link in others if link.edge.kind == "uses"]:
                if not (own.edge.topics and link.edge.topics) or set(own.edge.topics) & set(link.edge.topics):
                    found[link.source.name, link.target.name] = link
    return list(found.values())


def _targets(links: list[Link], kind: str) -> list[str]:
    return [link.target.name for link in links if link.target.kind == kind]


def _row(survey: Survey, link: Link, consequence: str) -> tuple[str, str, str]:
    on_paths = {step.name for step in survey.paths.endpoints}
    detail = names([*link.edge.topics, *sorted(link.edge.through, key=lambda route: route not in on_paths)], 4)
    does = f"{link.edge.kind.capitalize()} {code(link.target.name)}{f': {detail}' if detail else ''}"
    return code(link.source.name), does, consequence


def _diagram(survey: Survey) -> str:
    own = survey.links_from(survey.services)
    on_paths = [step.service for step in survey.paths.endpoints if step.service not in survey.services]
    around = [
        *(link.target.name for link in own if link.target.kind != "service"),
        *on_paths,
        *(link.source.name for link in (*consumers(survey), *survey.links_into(survey.services))),
        *(link.target.name for link in own if not on_paths),
    ]
    shown = list(dict.fromkeys([*survey.services, *around]))[: len(survey.services) + _MOST_NEIGHBOURS]
    graph = view(survey.system, None)
    graph.nodes = [node for node in graph.nodes if node.name in shown]
    graph.edges = [
        edge
        for edge in graph.edges
        if {edge.source, edge.to} <= set(shown)
        and (edge.kind == "consumes" or not {edge.source, edge.to}.isdisjoint(survey.services))
    ]
    bold = [f"  style n{n} stroke-width:3px" for n, node in enumerate(graph.nodes) if node.name in survey.services]
    return block([*as_mermaid(graph).split("\n"), *bold], "mermaid")


def _data(survey: Survey) -> Iterator[str]:
    for link in survey.links_from(survey.services):
        if link.target.kind in ("datastore", "queue"):
            runs_on = link.target.technology or ""
            technology = f" ({plain(runs_on)})" if runs_on not in link.target.name else ""
            topics = f": {names(link.edge.topics)}" if link.edge.topics else ""
            verb = {"publishes": "publishes to", "consumes": "consumes from"}.get(link.edge.kind, link.edge.kind)
            yield f"{code(link.source.name)} {verb} {code(link.target.name)}{technology}{topics}."
    for one in survey.concerned:
        # Several scripts may each create the same table.
        tables = list(
            {(table.short_name, table.columns): table for table in tables_of(survey.system, one.node)}.values()
        )
        for entity in tables[:_MOST_TABLES]:
            columns = f", with {names(entity.columns, 12)}" if entity.columns else ""
            yield f"{code(one.node.name)} has the table {code(entity.short_name)}{columns}."
        if rest := tables[_MOST_TABLES:]:
            yield f"{code(one.node.name)} also has {names(entity.short_name for entity in rest)}."


def _contracts(survey: Survey) -> str:
    """The RPCs of the services concerned that lie on the paths, with their requests as the `.proto` file has them."""
    catalog, found = survey.catalog, []
    routes = [step.name for step in survey.paths.endpoints if step.service in survey.services]
    wanted = dict.fromkeys(
        route.rpartition(".")[2].removeprefix("RPC ") for route in routes if route.startswith("RPC ")
    )
    protos = (path for path in catalog.code if path.endswith(".proto") and not is_foreign(path))
    for path in sorted(protos, key=lambda path: (path.count("/"), path)) if wanted else ():
        try:
            text = re.sub("//.*", "", decode_text(catalog.store.objects.read(catalog.code[path], MAX_CODE_BYTES)))
        except Unreadable as error:
            survey.notes.append(f"{path}: {error.message}")
            continue
        lines = []
        for name in list(wanted):
            service, _, method = map(re.escape, name.partition("/"))
            rpc = rf"(rpc\s+{method}\s*\(\s*(?:stream\s+)?([\w.]+)\s*\)\s*returns\s*\([^()]*\))"
            if declared := re.search(rf"(?s)\bservice\s+{service}\b.*?{rpc}", text):
                request = re.search(rf"\bmessage\s+{re.escape(declared[2])}\s*\{{[^{{}}]*\}}", text)
                lines += [" ".join(part.split()) for part in (declared[1], request and request[0]) if part]
                del wanted[name]
        found += [f"In {code(path)}:", block(lines, "proto")] if lines else []
    return paragraphs(*found)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] or "Part of the system"
