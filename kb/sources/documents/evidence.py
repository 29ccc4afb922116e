"""What speaks for a document being a record: where it lies, and which parts of an argument it has."""

from collections.abc import Set as AbstractSet
from dataclasses import dataclass

from kb.sources.documents.fields.titles import Title
from kb.sources.documents.languages import has_cue
from kb.sources.documents.languages.language import Role
from kb.sources.documents.location import Location, is_decision_series, is_known_series

BACKGROUND: tuple[Role, ...] = ("context", "motivation", "drivers")
WEIGHING: tuple[Role, ...] = ("options", "alternatives", "comparison")

_PARTS: tuple[tuple[Role, ...], ...] = (
    ("summary",),
    ("context", "drivers"),
    ("motivation",),
    ("goals",),
    ("decision", "proposal"),
    ("rationale",),
    WEIGHING,
    ("consequences",),
)


@dataclass(frozen=True)
class Evidence:
    location: Location
    title: Title
    roles: AbstractSet[Role]
    has_status: bool
    has_sidecar: bool = False

    def has(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def parts(self) -> int:
        return sum(self.has(*roles) for roles in _PARTS)

    @property
    def is_numbered(self) -> bool:
        return self.location.name.is_serial or bool(self.title.series)

    @property
    def is_signed(self) -> bool:
        return self.has("date", "created", "authors", "deciders")

    @property
    def is_filed_as_decision(self) -> bool:
        return self.location.among_decisions or is_decision_series(self._series)

    @property
    def is_filed_as_proposal(self) -> bool:
        return self.location.among_proposals or is_known_series(self._series)

    @property
    def is_named_as_guide(self) -> bool:
        return not self.is_numbered and has_cue("guide", f"{self.location.name.subject} {self.title.text}")

    @property
    def _series(self) -> str:
        return f"{self.location.name.series} {self.title.series}"
