"""The tools as an agent sees them. Each one's docstring is its description. Listing them loads none of their code."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from kb.query.briefing.items import CONTEXT_TOKENS, DEFAULT_TOKENS
from kb.records.vocabulary import Status

LEAST_TOKENS = 20
RECORD_URI = "kb://records/"

Budget = Annotated[int, Meta(ge=LEAST_TOKENS, description="The most tokens that the reply may take.")]
Words = Annotated[str, Meta(min_length=1, max_length=10_000)]
Count = Annotated[int, Meta(ge=1, le=200)]
Checkout = Annotated[str, Meta(description="Your working folder, if it is another git worktree than the server's.")]
Unreviewed = Annotated[bool, Meta(description="Add what nobody has approved yet.")]
Unverified = Annotated[bool, Meta(description="Add records that came from a model or from outside the team.")]


class Call(Struct, kw_only=True, forbid_unknown_fields=True):
    label: ClassVar[str]

    max_tokens: Budget = DEFAULT_TOKENS
    cursor: Annotated[str, Meta(description="`next_cursor` of the last reply, with the same arguments.")] = ""


class GetArchitectureContext(Call, kw_only=True):
    """Call this first, before you plan or write a change. It gives the team's rules, its current decisions, the options
    that it has rejected, the services involved and the code to read."""

    label = "Context for a task"

    feature_description: Annotated[Words, Meta(description="The task, in a sentence or two.")]
    top_k_services: Annotated[int, Meta(ge=0)] = 10
    paths: Annotated[tuple[Words, ...], Meta(max_length=50, description="Files or folders that it will touch.")] = ()
    include_pending: Unreviewed = False
    include_unverified: Unverified = False
    checkout: Checkout = ""
    max_tokens: Budget = CONTEXT_TOKENS


class SearchKnowledge(Call, kw_only=True):
    """Searches the team's decisions. Call it before you suggest a library, a technology or a design, and when you are
    asked why something is as it is."""

    label = "Search decisions"

    query: Annotated[Words, Meta(description="A question, or an exact name.")]
    top_k: Count = 8
    status: tuple[Status, ...] = ()
    service_id: str = ""
    current_only: bool = False
    all_projects: Annotated[bool, Meta(description="Also the team's linked repositories.")] = False
    include_pending: Unreviewed = False
    include_unverified: Unverified = False


class ReadRecord(Call, kw_only=True):
    """Reads one decision in full, with what replaced it and who changed it when. Call it for an id from another tool,
    or for a number such as ADR-12 in the code."""

    label = "Read a decision"

    id: Words
    include_pending: Unreviewed = False


class Why(Call, kw_only=True):
    """Gives the current decisions that govern some code. Call it before you change or remove something that looks odd
    or needless."""

    label = "Why is this so?"

    target: Annotated[Words, Meta(description="A file, `file:line`, a folder, or the name of a function or class.")]
    include_pending: Unreviewed = False
    include_unverified: Unverified = False
    checkout: Checkout = ""


class Impact(Call, kw_only=True):
    """Gives the callers, services and decisions that a change would touch, and the files that usually change with it.
    Call it before you rename or remove something, or change a signature."""

    label = "Impact of a change"

    target: Annotated[Words, Meta(description="A file, a folder, or the name of a function or class.")]
    depth: Annotated[int, Meta(ge=1, le=10, description="How many calls to follow back.")] = 2
    checkout: Checkout = ""


class PlannedFile(Struct, forbid_unknown_fields=True):
    path: Words
    content: Annotated[str, Meta(description="The whole file as it would be.")]


class CheckChange(Call, kw_only=True):
    """Checks a change against the team's rules, as the commit hook will. Call it before you add an import, a dependency
    or a call to another service, and when you have finished. Without `files` it checks all uncommitted edits."""

    label = "Check a change"

    files: Annotated[tuple[PlannedFile, ...], Meta(description="What you plan to write. Nothing is written.")] = ()
    checkout: Checkout = ""


class GraphQuery(Call, kw_only=True):
    """Describes one service, store, queue or table: what it calls, what calls it, its endpoints and its decisions. Call
    it before you change how services talk to each other."""

    label = "Describe a service"

    service_id: Annotated[Words, Meta(description="A name from list_services.")]
    include_dependencies: Annotated[bool, Meta(description="Its edges and packages.")] = True
    include_methods: Annotated[bool, Meta(description="The classes and functions in its code.")] = False
    checkout: Checkout = ""


class ListServices(Call, kw_only=True):
    """Lists the system's services, stores, queues and outside systems. Call it to get your bearings, or to find a
    service's name."""

    label = "List services"


class CodeSearch(Call, kw_only=True):
    """Finds functions and classes by what they do or by name, with their lines as they are now. Call it when you do not
    know the words to grep for."""

    label = "Search code"

    query: Words
    service_id: Annotated[str, Meta(description="Only this service's code.")] | None = ""
    top_k: Count = 10
    checkout: Checkout = ""


class ProposeDecision(Call, kw_only=True):
    """Proposes a decision for people to review. Call it when a choice was made that the next person should not have to
    make again. Nothing counts until a person approves it."""

    label = "Propose a decision"

    title: Annotated[str, Meta(min_length=1, max_length=200)]
    decision: Annotated[Words, Meta(description="What was decided.")]
    why: Words
    rejected: Annotated[tuple[Words, ...], Meta(max_length=20, description="Other options, each with why not.")] = ()
    applies_to: Annotated[tuple[Words, ...], Meta(max_length=20, description="Path patterns, as in .gitignore.")] = ()
    supersedes: Annotated[tuple[Words, ...], Meta(max_length=20, description="Ids of decisions that it replaces.")] = ()
    decided_by: Annotated[Literal["user", "agent"], Meta(description="`user` only if a person said so.")] = "agent"
    # The reply must fit, since by then the record is written.
    max_tokens: Annotated[int, Meta(ge=400)] = DEFAULT_TOKENS


class IngestChats(Call, kw_only=True):
    """Proposes, for people to review, the decisions in this project's chats with coding agents that kb has not read
    yet. Call it only when the user asks for that. It may call the model that the user configured for kb."""

    label = "Ingest chats"

    max_tokens: Annotated[int, Meta(ge=400)] = DEFAULT_TOKENS


READERS: dict[str, type[Call]] = {
    "get_architecture_context": GetArchitectureContext,
    "search_knowledge": SearchKnowledge,
    "read_record": ReadRecord,
    "why": Why,
    "impact": Impact,
    "check_change": CheckChange,
    "graph_query": GraphQuery,
    "list_services": ListServices,
    "code_search": CodeSearch,
}
PROPOSERS: dict[str, type[Call]] = {"propose_decision": ProposeDecision, "ingest_chats": IngestChats}
