"""The types of the files under graph/."""

import hashlib
import re
from collections import Counter
from typing import Annotated

from msgspec import Meta, Struct

from kb.records.types import Id
from kb.records.vocabulary import EdgeKind, Grounding, LeadKind, NodeKind

# The name of a service that is its whole repository and that nothing names. A folder's name differs between clones.
UNNAMED_SERVICE = "app"
WHOLE_REPOSITORY = "."
_SLUG_LETTERS = 70

Repo = Annotated[str, Meta(description="The linked repository that holds it, if not this one.")]


class Evidence(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """Its line is looked up when it is shown, so that an edit above it causes no diff."""

    repo: Repo | None = None
    path: str
    text: str = ""


class Edge(Struct, kw_only=True, omit_defaults=True):
    """Known by its kind and its target."""

    kind: EdgeKind
    to: Annotated[str, Meta(min_length=1, description="The target's name.")]
    topics: tuple[str, ...] = ()
    through: Annotated[tuple[str, ...], Meta(description="The routes called, or the columns that refer.")] = ()
    evidence: tuple[Evidence, ...] = ()


class Endpoint(Struct, kw_only=True, omit_defaults=True):
    route: str
    handler: str | None = None
    evidence: tuple[Evidence, ...] = ()


class Lead(Struct, kw_only=True, omit_defaults=True):
    """Half of an edge, which another repository may complete. Known by its kind and its name."""

    kind: LeadKind
    name: Annotated[str, Meta(description="A variable, request, gRPC service or method, topic or technology.")]
    value: Annotated[str, Meta(description="The host or the topic that a variable stands for.")] = ""
    evidence: tuple[Evidence, ...] = ()


class Node(Struct, kw_only=True, omit_defaults=True):
    """graph/<kind>/<name>.yaml: a part of the system, with its outgoing edges. Unknown keys are kept."""

    id: Id
    kind: NodeKind
    name: Annotated[str, Meta(min_length=1)]
    technology: str | None = None
    repo: Repo | None = None
    folder: Annotated[str, Meta(description="Where a service's code is.")] | None = None
    aliases: tuple[str, ...] = ()
    grounding: Grounding = "structural"
    evidence: tuple[Evidence, ...] = ()
    edges: tuple[Edge, ...] = ()
    endpoints: tuple[Endpoint, ...] = ()
    leads: tuple[Lead, ...] = ()
    columns: tuple[str, ...] = ()
    dependencies: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        names = Counter([*(f"{edge.kind} {edge.to}" for edge in self.edges), *(one.route for one in self.endpoints)])
        names.update(f"lead {lead.kind} {lead.name}" for lead in self.leads)
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"`{repeated[0]}` is listed twice; make it one item")

    @property
    def short_name(self) -> str:
        """Without the folder that sets a table or a resource apart from its namesakes."""
        return self.name.rpartition("/")[2]


def node_id(kind: str, name: str) -> str:
    """Names that differ only in case or punctuation get different ids, and so different files on any disk."""
    slug = "-".join(re.findall("[a-z0-9]+", name.lower()))[:_SLUG_LETTERS]
    digest = "" if slug == name else hashlib.sha256(name.encode()).hexdigest()[:6]
    return "-".join(filter(None, [kind, slug, digest]))
