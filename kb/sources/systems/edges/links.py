"""The edges found so far, before they are put in order."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kb.records.vocabulary import EdgeKind
from kb.sources.facts import Evidence
from kb.sources.systems.addresses import Address
from kb.sources.systems.component import Component


@dataclass
class Link:
    target: Component
    # The lines that make the call, and those that only say where it goes.
    calls: list[Evidence] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    through: set[str] = field(default_factory=set)
    # For a broker: whether the service publishes or consumes, with the lines and the topics of each.
    traffic: dict[EdgeKind, tuple[list[Evidence], set[str]]] = field(default_factory=dict)

    @property
    def is_to_broker(self) -> bool:
        return self.target.technology is not None and self.target.technology.kind == "queue"


class Links:
    def __init__(self) -> None:
        self.by_source: dict[Component, dict[Component, Link]] = defaultdict(dict)
        self.externals: dict[str, Component] = {}

    def add(self, source: Component, target: Component, evidence: Iterable[Evidence] = ()) -> Link:
        """A link from a service to itself is not kept."""
        link = Link(target) if target is source else self.by_source[source].setdefault(target, Link(target))
        link.evidence += evidence
        return link

    def external(self, address: Address, evidence: Iterable[Evidence]) -> Component:
        name = address.host.lower()
        component = self.externals.setdefault(name, Component(name, [], "external"))
        component.technology = component.technology or address.technology
        component.evidence += evidence
        return component

    def targets(self, source: Component) -> dict[Component, Link]:
        return self.by_source[source]
