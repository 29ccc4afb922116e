"""A service, store, queue or outside system. It is one, however many files describe it."""

from dataclasses import dataclass, field

from kb.records.vocabulary import NodeKind
from kb.sources.facts import Evidence
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.settings import Setting
from kb.sources.systems.technologies import Technology


@dataclass(eq=False)
class Component:
    name: str
    evidence: list[Evidence]
    kind: NodeKind = "service"
    technology: Technology | None = None
    folder: str | None = None
    # Others that hold only its code.
    more_folders: list[str] = field(default_factory=list)
    workloads: list[Workload] = field(default_factory=list)
    aliases: set[str] = field(default_factory=set)
    ports: set[str] = field(default_factory=set)
    # The technologies that its manifests have client libraries for.
    clients: dict[str, Evidence] = field(default_factory=dict)
    # A later one wins.
    settings: list[Setting] = field(default_factory=list)
