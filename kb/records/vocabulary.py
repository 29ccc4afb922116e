"""The closed sets of words that records use."""

from typing import Literal, get_args

NodeKind = Literal["service", "datastore", "queue", "external", "resource", "entity", "package"]
FactKind = Literal["business-rule", "intent", "problem"]
# The records that are written as Markdown.
PageKind = Literal["decision", FactKind]
Kind = Literal[PageKind, NodeKind]
EdgeKind = Literal["calls", "uses", "publishes", "consumes", "references", "relates_to"]
Status = Literal["proposed", "accepted", "rejected", "deprecated", "superseded", "withdrawn", "unknown"]
Scope = Literal["technical", "industry", "meta"]
Grounding = Literal["structural", "stated", "corroborated", "external", "model"]
ReviewMode = Literal["local", "pull-request"]

KINDS: tuple[str, ...] = get_args(Kind)
PAGE_KINDS: tuple[PageKind, ...] = get_args(PageKind)
FACT_KINDS: tuple[str, ...] = get_args(FactKind)
NODE_KINDS: tuple[str, ...] = get_args(NodeKind)
# The nodes that run, and that edges from services join.
SYSTEM_KINDS = ("service", "datastore", "queue", "external")
STATUSES: tuple[str, ...] = get_args(Status)
SCOPES: tuple[str, ...] = get_args(Scope)
GROUNDINGS: tuple[str, ...] = get_args(Grounding)
REVIEW_MODES: tuple[str, ...] = get_args(ReviewMode)

# Nobody on the team said these, so readers get them only on request.
UNSTATED_GROUNDINGS = ("external", "model")
