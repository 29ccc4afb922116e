"""Holds a design against the graph, the code, the rules and the decisions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kb.agents.runtime import Runtime
from kb.records.types import Problem
from kb.spec.checking.asking import objections
from kb.spec.checking.claims import ROUTE, Claims
from kb.spec.checking.draft import Draft
from kb.spec.checking.finding import Finding, in_line_order
from kb.spec.checking.proposals import Proposals
from kb.spec.checking.reality import Reality
from kb.spec.checking.refusals import excluded, rejected
from kb.spec.checking.rules import forbidden, rulebook_for

_BREAKS = re.compile(r"(?i)\b(?:chang(?:e|es|ed|ing)|(?:renam|remov|replac|delet|deprecat)\w+|drops?|required)\b")
_INTERFACE = re.compile(r"(?i)\b(?:API|endpoint|route|RPC|request|response|contract|interface)s?\b")
_MESSAGES = re.compile(r"(?i)\b(?:event|message|topic)s?\b")
_DENIED = re.compile(r"(?i)\b(?:not?|never|without|if)\b|n['’]t")


@dataclass
class Review:
    findings: list[Finding]
    problems: list[Problem]
    # What could not be checked.
    notes: list[str]
    # Why the model did not read a part.
    unread: list[str]


def review(draft: Draft, reality: Reality, runtime: Runtime | None = None) -> Review:
    """Raises `Unreadable`."""
    proposals, book = Proposals(draft, reality), rulebook_for(reality)
    found = [*forbidden(proposals, book.rules), *rejected(proposals), *excluded(proposals), *_unmentioned(proposals)]
    found += Claims(proposals).false_ones()
    notes, unread = [*reality.catalog.notes, *book.problems], list[str]()
    notes += [f"A rule of {rule.decision.label} was not checked: {rule.fault}" for rule in book.rules if rule.fault]
    if not reality.parts:
        notes.append("There is no reviewed graph, so services, edges and routes were not checked.")
    if not reality.sees_all_code:
        notes.append("Not all of the system's code is here, so files and symbols were not checked.")
    if runtime:
        raised, unread = objections(proposals, runtime)
        known = {(one.line, one.records) for one in found}
        found += [one for one in raised if (one.line, one.records) not in known]
    return Review(in_line_order(found), reality.system.problems, notes, unread)


def _unmentioned(proposals: Proposals) -> Iterator[Finding]:
    """The users of an interface that it changes. One that is only added to leaves them alone."""
    draft, reality = proposals.draft, proposals.reality
    known = {node.name for one in reality.mentions(draft.text) for node in one.nodes}
    for text, line, role, _ in draft.sentences:
        if role not in ("proposal", "decisions", "steps") or not _BREAKS.search(text) or _DENIED.search(text):
            continue
        routes = [pair for route in ROUTE.findall(text) for pair in reality.routes_like(route)]
        routes += [
            pair for name in re.findall(r"`([A-Z][\w./]+)`", text) for pair in reality.routes_like(f"RPC {name}")
        ]
        links = [
            link
            for service, route in routes
            for link in reality.links(target=service)
            if route in link.edge.through or not link.edge.through
        ]
        for service in [] if routes else reality.services_in(text)[:1]:
            links += reality.links(target=service) if _INTERFACE.search(text) else []
            links += reality.consumers(service) if _MESSAGES.search(text) else []
        for link in (link for link in links if link.source.kind == "service" and link.source.name not in known):
            known.add(link.source.name)
            message = f"{link.source.name} {link.edge.kind} {link.target.name}, and the spec does not mention it."
            yield Finding(line, "unmentioned-service", message, "Say what this change means for it.")
