"""The trackers that a spec can be exported to. Each is one module, which is loaded only when it is used."""

from typing import Literal, NamedTuple


class Kind(NamedTuple):
    title: str
    # A `Tracker` takes tasks, and a `Wiki` a page.
    takes: Literal["tasks", "page"]
    client: str
    # What it calls the place for them. This names an option, and a setting such as `linear_team`.
    place: str
    place_help: str


TRACKERS = {
    "linear": Kind("Linear", "tasks", "kb.remotes.trackers.linear:Linear", "team", "The team's key, name or id."),
    "jira": Kind("Jira", "tasks", "kb.remotes.trackers.jira:Jira", "project", "The project's key."),
    "notion": Kind("Notion", "page", "kb.remotes.trackers.notion:Notion", "parent", "The parent page's address or id."),
}
