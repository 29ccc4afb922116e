"""Linear lets the sender choose an issue's id. kb derives it, so a second creation can make no second issue."""

import re
import uuid
from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from kb.base.errors import KbError
from kb.base.text import clipped
from kb.remotes.api import Refused, Unanswered
from kb.remotes.trackers import access
from kb.remotes.trackers.http import TrackerApi
from kb.remotes.trackers.markdown import to_markdown
from kb.remotes.trackers.protocol import Draft, Ticket, Tracker, digest_of

T = TypeVar("T")

_KEY = "LINEAR_API_KEY"
_MORE = "pageInfo { hasNextPage endCursor }"
_RELATIONS = f"nodes {{ id type issue {{ id }} }} {_MORE}"
# Linear prices a query by the product of its page sizes.
_ISSUES = f"""query($filter: IssueFilter, $after: String) {{
  issues(filter: $filter, after: $after, first: 25, includeArchived: true) {{
    nodes {{ id identifier url description archivedAt trashed inverseRelations(first: 50) {{ {_RELATIONS} }} }} {_MORE}
  }}
}}"""
_MORE_RELATIONS = f"""query($id: String!, $after: String) {{
  issue(id: $id) {{ inverseRelations(first: 50, after: $after) {{ {_RELATIONS} }} }}
}}"""
_TEAMS = f"query($after: String) {{ teams(first: 100, after: $after) {{ nodes {{ id key name }} {_MORE} }} }}"
_CREATE = "mutation($input: IssueCreateInput!) { issueCreate(input: $input) { success issue { id identifier url } } }"
_UPDATE = "mutation($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }"
_RESTORE = "mutation($id: String!) { issueUnarchive(id: $id) { success } }"
_LINK = "mutation($input: IssueRelationCreateInput!) { issueRelationCreate(input: $input) { success } }"
_UNLINK = "mutation($id: String!) { issueRelationDelete(id: $id) { success } }"


class _PageInfo(Struct, rename="camel"):
    has_next_page: bool = False
    end_cursor: str | None = None


class _Page(Struct, Generic[T], rename="camel"):
    nodes: list[T]
    page_info: _PageInfo


class _Node(Struct):
    id: str


class _Team(_Node):
    key: str
    name: str


class _Relation(_Node):
    type: str
    issue: _Node


class _Related(Struct, rename="camel", kw_only=True):
    inverse_relations: _Page[_Relation] | None = None


class _Issue(_Related, rename="camel"):
    id: str
    identifier: str
    url: str
    description: str | None = None
    archived_at: str | None = None
    trashed: bool | None = None


class _Done(Struct):
    success: bool
    issue: _Issue | None = None


class _Reply(Struct):
    data: dict[str, Any] | None = None
    errors: list[dict[str, Any]] = []


class Linear(Tracker):
    @staticmethod
    def body(draft: Draft) -> str:
        return to_markdown(draft.blocks)

    def connect(self) -> None:
        key = access.key(_KEY, "a personal API key, or to `Bearer TOKEN` for OAuth")
        self._api = TrackerApi("Linear", access.address("linear_url"), key, _KEY, key)
        self._workspace = self._ask("query { organization { id } }", _Node).id
        teams, wanted = list(self._each(_TEAMS, _Page[_Team])), self._place.casefold()
        named = [team for team in teams if wanted in (team.id, team.key.casefold())]
        named = named or [team for team in teams if wanted == team.name.casefold()]
        if len(named) != 1:
            keys = clipped(", ".join(team.key for team in teams), 300) or "none"
            how_many = "more than one" if named else "no"
            raise KbError(f"Linear has {how_many} team {self._place}.", f"The teams that this key sees: {keys}.")
        self._team = named[0].id

    def tickets(self, tasks: Sequence[str]) -> dict[str, Ticket]:
        ids = {self._id_of(task): task for task in tasks}
        either = [{"id": {"in": list(ids)}}, {"description": {"contains": self._mark}}]
        found = {}
        for issue in self._each(_ISSUES, _Page[_Issue], filter={"or": either}):
            marks = re.findall(rf"`{self._mark} ([\w-]+) (\w+)((?: [\w-]+)*)`", issue.description or "")
            task, digest, after = marks[-1] if marks else ("", "", "")
            # A person's copy has the marker too, but another id.
            if issue.id in ids or issue.id == self._id_of(task):
                found[ids.get(issue.id, task)] = Ticket(
                    issue.id,
                    issue.identifier,
                    issue.url,
                    "deleted" if issue.trashed else "archived" if issue.archived_at else "live",
                    digest,
                    tuple(after.split()),
                    self._blockers(issue),
                )
        return found

    def create(self, draft: Draft) -> Ticket:
        fields = {"id": self._id_of(draft.name), "teamId": self._team, **self._fields(draft)}
        try:
            issue = self._change(_CREATE, input=fields).issue
        except (Unanswered, Refused):
            # What Linear says to an id that is taken is not documented, so any failure may mean that it exists.
            if found := self.tickets([draft.name]).get(draft.name):
                return found
            raise
        if issue is None:
            raise Unanswered("Linear did not say which issue it made.")
        return Ticket(issue.id, issue.identifier, issue.url, digest=draft.digest, after=draft.after)

    def update(self, ticket: Ticket, draft: Draft) -> None:
        self._change(_UPDATE, repeatable=True, id=ticket.id, input=self._fields(draft))

    def restore(self, ticket: Ticket, draft: Draft) -> Ticket:
        self._change(_RESTORE, id=ticket.id)
        ticket.state = "live"
        return ticket

    def link(self, blocker: Ticket, blocked: Ticket) -> None:
        try:
            self._change(_LINK, input={"issueId": blocker.id, "relatedIssueId": blocked.id, "type": "blocks"})
        except Unanswered:
            issues = self._each(_ISSUES, _Page[_Issue], filter={"id": {"in": [blocked.id]}})
            if not any(blocker.id in self._blockers(issue) for issue in issues):
                raise

    def unlink(self, relation: str) -> None:
        self._change(_UNLINK, id=relation)

    def _id_of(self, task: str) -> str:
        """Only ids in the form of version 4 are taken."""
        return str(uuid.UUID(digest_of(self._workspace, self._mark, task), version=4))

    def _fields(self, draft: Draft) -> dict[str, str]:
        marker = " ".join([self._mark, draft.name, draft.digest, *draft.after])
        return {"title": draft.title, "description": f"{self.body(draft)}\n\n`{marker}`"}

    def _blockers(self, issue: _Issue) -> dict[str, str]:
        blockers, page = dict[str, str](), issue.inverse_relations
        while page:
            blockers |= {relation.issue.id: relation.id for relation in page.nodes if relation.type == "blocks"}
            if not page.page_info.has_next_page:
                break
            page = self._ask(_MORE_RELATIONS, _Related, id=issue.id, after=page.page_info.end_cursor).inverse_relations
        return blockers

    def _each(self, query: str, shape: type[_Page[T]], **variables: Any) -> Iterator[T]:
        cursor, seen = None, set[str | None]()
        while cursor not in seen:
            seen.add(cursor)
            page = self._ask(query, shape, after=cursor, **variables)
            yield from page.nodes
            if page.page_info.has_next_page:
                cursor = page.page_info.end_cursor

    def _change(self, mutation: str, *, repeatable: bool = False, **variables: Any) -> _Done:
        done = self._ask(mutation, _Done, repeatable=repeatable, **variables)
        if not done.success:
            raise Refused(200, "Linear did not carry out a change, and gave no reason.")
        return done

    def _ask(self, query: str, shape: type[T], *, repeatable: bool = True, **variables: Any) -> T:
        """The value of the query's one field."""
        request = {"query": query, "variables": variables}
        reply = self._api.call("POST", "/graphql", _Reply, request, repeatable=repeatable)
        if reply.errors or not reply.data:
            said = self._api.without_token("; ".join(str(error.get("message")) for error in reply.errors))
            raise Refused(200, f"Linear refused a request: {clipped(said, 300) or 'it gave no reason'}")
        try:
            return msgspec.convert(next(iter(reply.data.values())), shape)
        except msgspec.ValidationError as error:
            raise Unanswered(f"The reply is not what Linear sends: {error}") from error
