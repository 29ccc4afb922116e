"""Everything that is known of a system, arranged for those who look for its edges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kb.sources.facts import FoundEndpoint
from kb.sources.systems.component import Component
from kb.sources.systems.deployment.dapr import DaprComponent
from kb.sources.systems.hosts import Hosts
from kb.sources.systems.service import Service


@dataclass
class System:
    components: list[Component]
    services: list[Service]
    # Those that lie in no service's folder too.
    endpoints: Sequence[FoundEndpoint]
    # By the file that declares them.
    dapr: Mapping[str, list[DaprComponent]] = field(default_factory=dict)

    @cached_property
    def hosts(self) -> Hosts:
        return Hosts(self.components)
