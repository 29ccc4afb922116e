"""What an export did, also when it stopped half-way."""

from typing import Any

from msgspec import Struct

from kb.remotes.trackers.protocol import Action, Ticket

_LABELS: dict[Action, str] = {
    "created": "Created",
    "updated": "Updated",
    "restored": "Restored",
    "unfinished": "Begun, and perhaps not finished",
    "planned": "Not created or updated",
}


class Outcome(Struct, omit_defaults=True):
    # The task's id, or for a page the spec's.
    id: str
    title: str
    action: Action
    key: str = ""
    url: str = ""
    depends_on: tuple[str, ...] = ()
    # These two are for a dry run: the text as Markdown, and in the tracker's own markup.
    text: str = ""
    body: Any = None

    def settle(self, action: Action, ticket: Ticket) -> None:
        self.action, self.key, self.url = action, ticket.key, ticket.url


class Report(Struct):
    tracker: str
    spec: str = ""
    dry_run: bool = False
    results: list[Outcome] = []
    relations_added: int = 0
    relations_removed: int = 0
    warnings: list[str] = []

    def progress(self) -> list[str]:
        """For an export that failed."""
        is_untouched = all(one.action in ("planned", "unchanged") for one in self.results)
        if is_untouched and not (self.relations_added or self.relations_removed):
            return ["Nothing was created or changed."]
        lines = []
        for action, label in _LABELS.items():
            if names := [_named(one) for one in self.results if one.action == action]:
                lines.append(f"{label}: {', '.join(names)}.")
        return [*lines, "Running it again finishes the rest, and creates nothing twice."]


def _named(outcome: Outcome) -> str:
    return f"{outcome.id} ({outcome.key or outcome.url})" if outcome.url else outcome.id
