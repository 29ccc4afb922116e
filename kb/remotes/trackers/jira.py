"""Jira Cloud picks an issue's id itself, and its search lags its writes. So kb looks for its issues in three ways.

The search finds the older ones by their label. Keys count upwards, so fetching those around the newest key that the
search knows finds the ones that it does not know yet. And the issues list each other, which tells of one that is gone.
"""

import base64
import json
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any
from urllib.parse import quote

from msgspec import Struct, field

from kb.base.errors import KbError
from kb.remotes.trackers import access
from kb.remotes.trackers.adf import to_adf
from kb.remotes.trackers.http import TrackerApi
from kb.remotes.trackers.protocol import Draft, Ticket, Tracker

_KEY = "JIRA_API_TOKEN"
_LONGEST_DESCRIPTION = 32_767
_BATCH = 100
_BLOCKS = "Blocks"
_MARKER, _ROSTER = "kb.task", "kb.roster"


class _Reference(Struct):
    id: str
    key: str = ""


class _Named(Struct):
    name: str
    id: str = ""


class _Project(_Reference, rename="camel"):
    issue_types: list[_Named] = []


class _Link(Struct, rename="camel"):
    id: str
    type: _Named
    # The blocker, both here and when a link is made.
    inward_issue: _Reference | None = None


class _Fields(Struct):
    issuelinks: list[_Link] = []
    archiveddate: str | None = None


class _Marker(Struct):
    spec: str = ""
    task: str = ""
    digest: str = ""
    after: tuple[str, ...] = ()


class _Roster(Struct):
    issues: dict[str, str] = {}


class _Properties(Struct):
    marker: _Marker = field(name=_MARKER, default_factory=_Marker)
    roster: _Roster = field(name=_ROSTER, default_factory=_Roster)


class _Issue(_Reference):
    fields: _Fields = field(default_factory=_Fields)
    properties: _Properties = field(default_factory=_Properties)


class _Issues(Struct, rename="camel"):
    issues: list[_Issue]
    next_page_token: str | None = None
    # Not issues that are missing, but ones that could not be read this time.
    issue_errors: list[Any] = []


class Jira(Tracker):
    @staticmethod
    def body(draft: Draft) -> dict[str, Any]:
        document = to_adf(draft.blocks)
        # Whether Jira counts the markup is not documented, so it is counted.
        size = len(json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode("utf-16-le")) // 2
        if size > _LONGEST_DESCRIPTION:
            raise KbError(
                f"The task {draft.name} is {size:,} characters long in Jira's format, and Jira takes "
                f"{_LONGEST_DESCRIPTION:,}.",
                "Shorten or split it, or export the others with --task.",
            )
        return document

    def connect(self) -> None:
        self._site, key = access.address("jira_url"), access.key(_KEY, "an Atlassian API token")
        basic = base64.b64encode(f"{access.setting('jira_email')}:{key}".encode()).decode()
        self._api = TrackerApi("Jira", f"{self._site}/rest/api/3", key, _KEY, f"Basic {basic}")
        self._notes = self._notes_for(self._site)
        # Elsewhere a wrong key counts as no key, and Jira answers with the nothing that a stranger may see.
        self._api.call("GET", "/myself", dict)
        if not (project := self._api.get_if_there(f"/project/{quote(self._place.upper(), safe='')}", _Project)):
            raise KbError(f"Jira has no project {self._place} that this account may see.")
        self._project = project
        wanted, types = access.setting("jira_issue_type"), self._project.issue_types
        self._type = next((one.id for one in types if one.name.casefold() == wanted.casefold()), None)
        if self._type is None:
            names = ", ".join(one.name for one in types)
            raise KbError(
                f"{self._project.key} has no issue type {wanted}.", f"Set jira_issue_type to one of: {names}."
            )

    def tickets(self, tasks: Sequence[str]) -> dict[str, Ticket]:
        # The newest come first: one that the search learns of meanwhile must not slip between the two.
        issues = self._ours(self._newest())
        labelled = {issue.id for issue in self._search(f'labels = "{self._mark}"', _BATCH)}
        asked = set(issues)
        listed = list(self._notes.made.items())
        while True:
            listed += [pair for issue in issues.values() for pair in issue.properties.roster.issues.items()]
            if not (unread := labelled.union(issue_id for _, issue_id in listed) - asked):
                break
            asked |= unread
            issues |= self._ours(self._fetch(sorted(unread)))
        found: dict[str, Ticket] = {}
        for issue in sorted(issues.values(), key=lambda issue: (bool(issue.fields.archiveddate), int(issue.id))):
            task = issue.properties.marker.task
            if (first := found.setdefault(task, self._ticket(issue))).id != issue.id and not issue.fields.archiveddate:
                self.warnings.append(f"{issue.key} is a second ticket for {task}. Only {first.key} is kept up to date.")
        self._known = {task: Ticket(issue_id, state="deleted") for task, issue_id in listed} | found
        self._notes.keep(self._roster["issues"])
        return dict(self._known)

    def create(self, draft: Draft) -> Ticket:
        request = self._content(draft)
        request["fields"] |= {
            "project": {"id": self._project.id},
            "issuetype": {"id": self._type},
            "labels": [self._mark],
        }
        request["properties"].append({"key": _ROSTER, "value": self._roster})

        def find() -> _Reference | None:
            ours = (issue for issue in self._ours(self._newest()).values() if not issue.fields.archiveddate)
            return next((issue for issue in ours if issue.properties.marker.task == draft.name), None)

        made = self._notes.create(draft.name, lambda: self._api.call("POST", "/issue", _Reference, request), find)
        self._notes.keep({draft.name: made.id})
        ticket = Ticket(made.id, made.key, f"{self._site}/browse/{made.key}", digest=draft.digest, after=draft.after)
        elder = next((other for other in self._known.values() if other.state == "live"), None)
        self._known[draft.name] = ticket
        if elder:
            try:
                self._api.call("PUT", f"/issue/{elder.id}/properties/{_ROSTER}", object, self._roster)
            except KbError as error:
                self.warnings.append(f"Other clones will not notice if {made.key} is deleted. {error.message}")
        return ticket

    def update(self, ticket: Ticket, draft: Draft) -> None:
        self._api.call("PUT", f"/issue/{ticket.id}", object, self._content(draft))

    def link(self, blocker: Ticket, blocked: Ticket) -> None:
        link = {"type": {"name": _BLOCKS}, "inwardIssue": {"id": blocker.id}, "outwardIssue": {"id": blocked.id}}
        # Jira makes no link twice.
        self._api.call("POST", "/issueLink", object, link, repeatable=True)

    def unlink(self, relation: str) -> None:
        self._api.call("DELETE", f"/issueLink/{quote(relation, safe='')}", object, repeatable=False)

    @property
    def _roster(self) -> dict[str, dict[str, str]]:
        return {"issues": {task: ticket.id for task, ticket in self._known.items()}}

    def _content(self, draft: Draft) -> dict[str, Any]:
        marker = {"spec": self._mark, "task": draft.name, "digest": draft.digest, "after": draft.after}
        fields = {"summary": draft.title, "description": self.body(draft)}
        return {"fields": fields, "properties": [{"key": _MARKER, "value": marker}]}

    def _ticket(self, issue: _Issue) -> Ticket:
        marker, links = issue.properties.marker, issue.fields.issuelinks
        blockers = {link.inward_issue.id: link.id for link in links if link.inward_issue and link.type.name == _BLOCKS}
        url = f"{self._site}/browse/{issue.key}"
        archived = issue.fields.archiveddate
        return Ticket(
            issue.id, issue.key, url, "archived" if archived else "live", marker.digest, marker.after, blockers
        )

    def _ours(self, issues: Iterator[_Issue]) -> dict[str, _Issue]:
        return {issue.id: issue for issue in issues if issue.properties.marker.spec == self._mark}

    def _newest(self) -> Iterator[_Issue]:
        """The search need not learn of issues in order, so this starts a batch before the newest that it knows."""
        newest = next(self._search(f"project = {self._project.id} ORDER BY key DESC", 1), None)
        known = int(newest.key.rpartition("-")[2]) if newest else 0
        for first in count(max(1, known - _BATCH + 1), _BATCH):
            issues = list(self._fetch([f"{self._project.key}-{number}" for number in range(first, first + _BATCH)]))
            if not issues and first > known:
                return
            yield from issues

    def _search(self, jql: str, page_size: int) -> Iterator[_Issue]:
        request, seen = {"jql": jql, "maxResults": page_size, "fields": ["key"]}, set[str | None]([None])
        while True:
            page = self._api.call("POST", "/search/jql", _Issues, request, repeatable=True)
            yield from page.issues
            if page.next_page_token in seen:
                return
            seen.add(page.next_page_token)
            request["nextPageToken"] = page.next_page_token

    def _fetch(self, names: list[str]) -> Iterator[_Issue]:
        wanted = {"fields": list(_Fields.__struct_fields__), "properties": [_MARKER, _ROSTER]}
        for start in range(0, len(names), _BATCH):
            request = {"issueIdsOrKeys": names[start : start + _BATCH], **wanted}
            page = self._api.call("POST", "/issue/bulkfetch", _Issues, request, repeatable=True)
            if page.issue_errors:
                raise KbError("Jira could not read some issues, so kb cannot tell which exist.", "Try again later.")
            yield from page.issues
