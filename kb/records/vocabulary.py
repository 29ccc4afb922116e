"""The closed sets of words that records use."""

from typing import Literal, get_args

NodeKind = Literal["service", "datastore", "queue", "external", "resource", "entity", "package"]
# What somebody holds to be so. An `industry` is the business's domain, and a `term` one of its standard concepts.
ClaimKind = Literal["decision", "business-rule", "intent", "problem", "industry", "term"]
# The records that are written as Markdown. Those that are no claims are about other records, and govern nothing.
PageKind = Literal[ClaimKind, "gap", "profile", "concept", "pattern", "spec"]
RecordKind = Literal[PageKind, NodeKind]
# A finding has no record. Its ledger entry holds its dismissal.
Kind = Literal[RecordKind, "finding"]
LeadKind = Literal[
    "given",
    "reads",
    "requests",
    "names",
    "stub",
    "invokes",
    "server",
    "contract",
    "publishes",
    "consumes",
    "topic",
    "client",
]
EdgeKind = Literal["calls", "uses", "publishes", "consumes", "references", "relates_to"]
Status = Literal["proposed", "accepted", "rejected", "deprecated", "superseded", "withdrawn", "unknown"]
Scope = Literal["technical", "industry", "meta"]
Grounding = Literal["structural", "stated", "corroborated", "external", "model"]
ReviewMode = Literal["local", "pull-request"]

KINDS: tuple[str, ...] = get_args(RecordKind)
PAGE_KINDS: tuple[PageKind, ...] = get_args(PageKind)
CLAIM_KINDS: tuple[str, ...] = get_args(ClaimKind)
NODE_KINDS: tuple[str, ...] = get_args(NodeKind)
# The nodes that run, and that edges from services join.
SYSTEM_KINDS = ("service", "datastore", "queue", "external")
STATUSES: tuple[str, ...] = get_args(Status)
SCOPES: tuple[str, ...] = get_args(Scope)
GROUNDINGS: tuple[str, ...] = get_args(Grounding)
REVIEW_MODES: tuple[str, ...] = get_args(ReviewMode)

# Nobody on the team said these, so readers get them only on request.
UNSTATED_GROUNDINGS = ("external", "model")
