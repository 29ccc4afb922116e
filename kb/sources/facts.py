"""What reading code and deployment files says about a system."""

from msgspec import Struct

from kb.records.vocabulary import EdgeKind, LeadKind, NodeKind


class Evidence(Struct, frozen=True, order=True):
    """`text` is part of a line of the file, by which that line is found again. It is redacted before it is stored."""

    path: str
    text: str


class FoundLead(Struct, frozen=True):
    """Half of an edge, which another repository may complete."""

    kind: LeadKind
    name: str
    evidence: Evidence
    value: str = ""


class FoundNode(Struct, kw_only=True):
    kind: NodeKind
    # Unique among the services, stores, queues and outside systems; among the resources; and among the entities.
    name: str
    # Such as "postgresql", "kafka" or "aws_s3_bucket".
    technology: str | None = None
    # The folder of a service's code, "." for the whole repository.
    folder: str | None = None
    # The other host names that it answers to.
    aliases: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    leads: tuple[FoundLead, ...] = ()
    # The best comes first.
    evidence: tuple[Evidence, ...]


class FoundEdge(Struct, kw_only=True):
    """`references` joins two resources, and `relates_to` two entities. Every other kind starts at a service."""

    source: str
    kind: EdgeKind
    target: str
    topics: tuple[str, ...] = ()
    # The target's endpoints that are called, as their `route`. For `relates_to`, the columns that refer.
    through: tuple[str, ...] = ()
    # The best comes first, and then each file that the value passed through.
    evidence: tuple[Evidence, ...]


class FoundEndpoint(Struct, kw_only=True):
    """It belongs to the service in whose folder its evidence lies."""

    # "GET /orders/{id}", "ANY /health" or "RPC shop.Cart/AddItem".
    route: str
    # The function that serves it, as written where the route is declared.
    handler: str | None = None
    evidence: Evidence


class FoundDependency(Struct, kw_only=True):
    """It belongs to the service in whose folder its manifest lies. Versions are left out: a bump is no new fact."""

    manifest: str
    # pypi, npm, go, cargo, maven, nuget, gem, composer or swift.
    ecosystem: str
    name: str
    # Needed only to build, test or check the code.
    tool: bool = False


class Graph(Struct):
    nodes: list[FoundNode]
    edges: list[FoundEdge]
