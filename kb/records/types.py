"""The types of the files on the knowledge branch. schemas/ is generated from them."""

import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

from kb.records.vocabulary import Grounding, Kind, PageKind, ReviewMode, Scope, Status

FORMAT = 1

ID_PATTERN = "^[a-z0-9][a-z0-9-]{0,99}$"
Id = Annotated[str, Meta(pattern=ID_PATTERN, description="Lower-case letters, digits and hyphens.")]
ObjectId = Annotated[str, Meta(pattern="^[0-9a-f]{40}$", description="A git object id.")]
Texts = str | tuple[str, ...] | None
# How the path of a source begins when it is a conversation, and not a file.
CHAT = "chat:"
# And when it is a spec, which lies on the knowledge branch.
SPEC = "spec:"
# In the ledger, the path of a record that has no source to come from.
NO_PLACE = "."


class Source(Struct, kw_only=True, frozen=True):
    """Where a claim comes from."""

    path: Annotated[str, Meta(description="A file on the source branch, `chat:TOOL/CONVERSATION`, or a URL.")]
    anchor: Annotated[str, Meta(description="The entry, where the file is a log of many decisions.")] = ""
    blob: ObjectId | None = None
    quote: Annotated[str, Meta(description="Its own words, checked to be there, with secrets hidden.")] | None = None
    agreed: Annotated[str, Meta(description="How a person accepted it, if the quote is a model's.")] | None = None
    tool: str | None = None
    conversation: str | None = None
    date: datetime.date | None = None

    @property
    def is_file(self) -> bool:
        return not self.path.startswith((CHAT, SPEC, "https://", "http://"))

    @property
    def is_chat(self) -> bool:
        return self.path.startswith(CHAT)

    @property
    def place(self) -> str:
        if self.is_chat:
            return " ".join(filter(None, [self.tool, "chat", f"of {self.date}" if self.date else ""]))
        if self.path == NO_PLACE:
            return ""
        return f"{self.path}#{self.anchor}" if self.anchor else self.path


class Rule(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """What a decision forbids. `kb check` holds code to it while the decision is accepted and current."""

    forbid_import: Annotated[Texts, Meta(description="A module, with all that is inside it.")] = None
    forbid_dependency: Annotated[Texts, Meta(description="A package that a manifest declares.")] = None
    forbid_pattern: Annotated[Texts, Meta(description="A regular expression, in RE2's syntax.")] = None
    forbid_edge: Annotated[Texts, Meta(description="`SOURCE -> TARGET` in the graph, or a target alone.")] = None
    applies_to: Annotated[Texts, Meta(description="Patterns for its paths, if not the decision's.")] = None
    exceptions: Annotated[Texts, Meta(description="Patterns for paths that are exempt.")] = field(
        default=None, name="except"
    )
    hint: Annotated[str, Meta(description="What to do instead.")] | None = None


class Header(Struct, kw_only=True):
    """The front matter of a record that is written as Markdown. Keys that kb does not know are kept."""

    id: Id
    kind: PageKind
    title: Annotated[str, Meta(min_length=1)]
    number: Annotated[str, Meta(description="The team's own label, such as ADR-12.")] | None = None
    status: Annotated[Status, Meta(description="What the team says of it. This is not the state of review.")] = (
        "unknown"
    )
    date: datetime.date | None = None
    scope: Scope = "technical"
    grounding: Grounding = "stated"
    deciders: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    services: tuple[str, ...] = ()
    supersedes: tuple[Id, ...] = ()
    applies_to: Annotated[tuple[str, ...], Meta(description="Patterns for the paths that it governs.")] = ()
    symbols: Annotated[tuple[str, ...], Meta(description="The code that it names, as `path:name`.")] = ()
    same_as: Annotated[tuple[Id, ...], Meta(description="The parts of the graph that bear it out.")] = ()
    members: Annotated[tuple[Id, ...], Meta(description="The records that a concept gathers.")] = ()
    cites: Annotated[tuple[Id, ...], Meta(description="The records that a spec rests on.")] = ()
    rules: tuple[Rule, ...] = ()
    sources: tuple[Source, ...] = ()


class Origin(Struct, kw_only=True, frozen=True):
    """The place that a record was extracted from."""

    path: str
    anchor: str = ""
    quote: str | None = None
    date: datetime.date | None = None


class LedgerEntry(Struct, kw_only=True, omit_defaults=True):
    """ledger/<id>.yaml: a record as it was extracted. An entry without its record is a dismissal."""

    id: Id
    kind: Kind
    title: str
    number: str | None = None
    producer: Annotated[
        str, Meta(pattern=ID_PATTERN, description="The pass that made the record. No other pass changes it.")
    ]
    source: Origin
    sketch: Annotated[str, Meta(description="A fingerprint of the wording, to know the source after a rename.")] = ""
    fields: Annotated[dict[str, str], Meta(description="A hash of each field as extracted.")]
    turns: Annotated[tuple[str, ...], Meta(description="Hashes of the chat turns that it was drawn from.")] = ()
    members: Annotated[tuple[Id, ...], Meta(description="What kb put in a concept, to tell what a person did.")] = ()
    same_as: Annotated[tuple[Id, ...], Meta(description="The links that `kb verify` last proposed.")] = ()
    confidence: Annotated[float, Meta(description="How sure the model was, if one extracted it.")] | None = None
    dismissed: Annotated[str, Meta(description="Why the record was dismissed.")] | None = None
    kept: Annotated[str, Meta(description="Why the record stays although its source is gone.")] | None = None


class Mark(Struct, kw_only=True, omit_defaults=True):
    """marks/<topic>.yaml: the code that a topic was last changed from, so that scans only go forward."""

    branch: str | None = None
    commit: ObjectId
    committed: Annotated[int, Meta(description="That commit's own time, in seconds since 1970.")]
    extractor: int
    linked: Annotated[dict[str, "Mark"], Meta(description="The same for each linked repository that was read.")] = {}


class Settings(Struct, kw_only=True):
    """kb.yaml: the team's settings. It also marks the branch as kb's."""

    format: Annotated[int, Meta(ge=1, description="The version of the branch's format.")]
    source_branch: Annotated[str, Meta(description="The branch to scan, if not the default one.")] | None = None
    review: ReviewMode = "local"
    auto_merge: Annotated[tuple[str, ...], Meta(description="What merges unreviewed: decisions, graph.")] = ()
    include: Annotated[tuple[str, ...], Meta(description="Files to take as decisions, whatever they look like.")] = ()
    exclude: Annotated[tuple[str, ...], Meta(description="Files never to read. This wins over `include`.")] = ()
    linked: Annotated[tuple[str, ...], Meta(description="The system's other repositories, as [NAME=]URL or NAME.")] = ()


class Problem(Struct, frozen=True):
    """Something wrong with one file."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.message}"
