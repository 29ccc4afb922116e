"""Linear, run by a GraphQL engine on Linear's own types."""

import uuid
from functools import cache

import graphql

from tests.export.schemas import linear_schema
from tests.export.stand_in import KEY, StandIn, length

_TEAMS = [{"id": str(uuid.UUID(int=n)), "key": key, "name": key.title()} for n, key in enumerate(("OPS", "WEB", "PAY"))]


@cache
def _checked(query):
    document = graphql.parse(query)
    assert not (errors := graphql.validate(linear_schema(), document)), errors
    return document


def _page(items, after=None, **_):
    start = int(after or 0)
    more = {"hasNextPage": start + 2 < len(items), "endCursor": str(start + 2)}
    return {"nodes": items[start : start + 2], "pageInfo": more}


def _passes(issue, condition):
    if "or" in condition:
        return any(_passes(issue, one) for one in condition["or"])
    if "id" in condition:
        return issue["id"] in condition["id"]["in"]
    return condition["description"]["contains"] in issue["description"]


class Linear(StandIn):
    name, authorization = "linear", KEY
    throttled = 400, {"errors": [{"message": "Slow down", "extensions": {"code": "RATELIMITED"}}]}, {"Retry-After": "0"}

    def __init__(self):
        super().__init__()
        self.issues, self.relations = {}, {}
        self.environment = {"KB_LINEAR_URL": self.url, "KB_LINEAR_TEAM": "pay", "LINEAR_API_KEY": KEY}

    def titles(self):
        return [issue["title"] for issue in self.issues.values()]

    def text(self, title):
        return self._titled(title)["description"]

    def links(self):
        return sorted((self.issues[a]["title"], self.issues[b]["title"]) for a, b in self.relations.values())

    def add(self, title, description="", issue_id=None):
        issue_id, key = issue_id or str(uuid.uuid4()), f"PAY-{len(self.issues) + 1}"

        def blockers(info, **paging):
            pairs = self.relations.items()
            return _page(
                [{"id": n, "type": "blocks", "issue": {"id": a}} for n, (a, b) in pairs if b == issue_id], **paging
            )

        self.issues[issue_id] = {"id": issue_id, "identifier": key, "url": f"{self.url}/{key}", "title": title}
        self.issues[issue_id] |= {"description": description, "inverseRelations": blockers}
        return self.issues[issue_id]

    def relate(self, blocker, blocked):
        self.relations[str(uuid.uuid4())] = self._titled(blocker)["id"], self._titled(blocked)["id"]

    def remove(self, title):
        self._titled(title).update(trashed=True, archivedAt="2025-01-01T00:00:00Z")

    def archive(self, title):
        self._titled(title).update(archivedAt="2025-01-01T00:00:00Z")

    def _titled(self, title):
        return [issue for issue in self.issues.values() if issue["title"] == title][-1]

    def handle(self, method, path, headers, body):
        assert (method, path) == ("POST", "/graphql")
        root = {
            "organization": {"id": "workspace"},
            "teams": lambda info, **paging: _page(_TEAMS, **paging),
            "issue": lambda info, id: self.issues[id],
            "issues": self._list,
            "issueCreate": self._create,
            "issueUpdate": self._update,
            "issueUnarchive": lambda info, id: self._change("restore", id, trashed=None, archivedAt=None),
            "issueRelationCreate": self._link,
            "issueRelationDelete": self._unlink,
        }
        result = graphql.execute(linear_schema(), _checked(body["query"]), root, variable_values=body["variables"])
        for error in result.errors or ():
            if not isinstance(error.original_error, FileExistsError):
                raise error.original_error or error
        return result.formatted

    def _list(self, info, filter, includeArchived=False, **paging):
        visible = (issue for issue in self.issues.values() if includeArchived or not issue.get("archivedAt"))
        return _page([issue for issue in visible if _passes(issue, filter)], **paging)

    def _create(self, info, input):
        assert uuid.UUID(input["id"]).version == 4 and input["teamId"] == _TEAMS[2]["id"]
        assert length(input["title"]) <= 255
        if input["id"] in self.issues:
            raise FileExistsError("conflict on insert")
        self.writing("create")
        return {"success": True, "issue": self.add(input["title"], input["description"], input["id"])}

    def _update(self, info, id, input):
        assert set(input) == {"title", "description"}
        return self._change("update", id, **input)

    def _change(self, write, issue_id, **fields):
        self.writing(write)
        self.issues[issue_id] |= fields
        return {"success": True}

    def _link(self, info, input):
        assert input["type"] == "blocks"
        self.writing("link")
        self.relations[str(uuid.uuid4())] = input["issueId"], input["relatedIssueId"]
        return {"success": True}

    def _unlink(self, info, id):
        self.writing("unlink")
        del self.relations[id]
        return {"success": True}
