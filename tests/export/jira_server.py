"""Jira Cloud. Its search knows no new issue until `catch_up` is called."""

import base64
import itertools
import json
import re

from tests.export.schemas import adf, check_jira
from tests.export.stand_in import KEY, Refusal, StandIn, length

_EMAIL = "test@example.org"
_PROJECT = {"id": "77", "key": "PAY", "issueTypes": [{"id": "1", "name": "Bug"}, {"id": "2", "name": "Task"}]}


class Jira(StandIn):
    name, authorization = "jira", "Basic " + base64.b64encode(f"{_EMAIL}:{KEY}".encode()).decode()
    throttled = 429, {"errorMessages": ["Slow down"]}, {"Retry-After": "0"}

    def __init__(self):
        super().__init__()
        self.issues, self.relations, self.indexed = {}, {}, set()
        self._numbers, self._link_numbers = itertools.count(1), itertools.count(1)
        self.environment = {
            "KB_JIRA_URL": self.url,
            "KB_JIRA_PROJECT": "pay",
            "KB_JIRA_EMAIL": _EMAIL,
            "JIRA_API_TOKEN": KEY,
        }

    def catch_up(self):
        self.indexed = set(self.issues)

    def titles(self):
        return [issue["fields"]["summary"] for issue in self.issues.values()]

    def text(self, title):
        return json.dumps(self._titled(title)["fields"]["description"], ensure_ascii=False)

    def links(self):
        return sorted(tuple(self.issues[end]["fields"]["summary"] for end in ends) for ends in self.relations.values())

    def add(self, title, description=""):
        number = next(self._numbers)
        fields = {"summary": title, "description": description, "labels": []}
        issue = {"id": str(10_000 + number), "key": f"PAY-{number}", "fields": fields, "properties": {}}
        return self.issues.setdefault(issue["id"], issue)

    def relate(self, blocker, blocked):
        self.relations[str(next(self._link_numbers))] = self._titled(blocker)["id"], self._titled(blocked)["id"]

    def remove(self, title):
        gone = self.issues.pop(self._titled(title)["id"])["id"]
        self.relations = {name: ends for name, ends in self.relations.items() if gone not in ends}

    def archive(self, title):
        self._titled(title)["fields"]["archiveddate"] = "2025-01-01"

    def _titled(self, title):
        return [issue for issue in self.issues.values() if issue["fields"]["summary"] == title][-1]

    def handle(self, method, path, headers, body):
        check_jira(method, path, body)
        routes = {
            "GET /myself": lambda body: {"accountId": "me"},
            r"GET /project/(\w+)": self._project,
            "POST /search/jql": self._search,
            "POST /issue/bulkfetch": self._fetch,
            "POST /issue": self._create,
            r"PUT /issue/(\d+)": self._update,
            r"PUT /issue/(\d+)/properties/(.+)": self._set_property,
            "POST /issueLink": self._link,
            r"DELETE /issueLink/(\d+)": self._unlink,
        }
        return self.route(routes, method, path.removeprefix("/rest/api/3"), body)

    def _project(self, body, key):
        if key != "PAY":
            raise Refusal(404, {"errorMessages": ["No project could be found"]})
        return _PROJECT

    def _search(self, body):
        known = [
            one for one in self.issues.values() if one["id"] in self.indexed and "archiveddate" not in one["fields"]
        ]
        if label := re.fullmatch(r'labels = "(.+)"', body["jql"]):
            found = [issue for issue in known if label[1] in issue["fields"]["labels"]]
        else:
            assert body["jql"] == "project = 77 ORDER BY key DESC"
            found = known[::-1]
        start = int(body.get("nextPageToken", 0))
        end = start + min(2, body["maxResults"])
        more = {"nextPageToken": str(end)} if end < len(found) else {}
        return {"issues": [{"id": issue["id"], "key": issue["key"]} for issue in found[start:end]], **more}

    def _fetch(self, body):
        names = body["issueIdsOrKeys"]
        assert 0 < len(names) <= 100 and len(body["properties"]) <= 5
        found = [issue for issue in self.issues.values() if issue["id"] in names or issue["key"] in names]
        return {"issues": [self._shown(issue, body) for issue in found], "issueErrors": []}

    def _shown(self, issue, asked):
        links = [
            {"id": name, "type": {"name": "Blocks"}}
            | ({"inwardIssue": {"id": blocker}} if blocked == issue["id"] else {"outwardIssue": {"id": blocked}})
            for name, (blocker, blocked) in self.relations.items()
            if issue["id"] in (blocker, blocked)
        ]
        whole = {"fields": issue["fields"] | {"issuelinks": links}, "properties": issue["properties"]}
        return issue | {part: {key: whole[part][key] for key in asked[part] if key in whole[part]} for part in whole}

    def _create(self, body):
        assert (body["fields"]["project"], body["fields"]["issuetype"]) == ({"id": "77"}, {"id": "2"})
        self.writing("create")
        issue = self.add("")
        self._store(issue, body)
        return {"id": issue["id"], "key": issue["key"]}

    def _update(self, body, issue_id):
        assert set(body["fields"]) == {"summary", "description"} and set(body) == {"fields", "properties"}
        self.writing("update")
        self._store(self.issues[issue_id], body)

    def _store(self, issue, body):
        adf().validate(body["fields"]["description"])
        assert length(body["fields"]["summary"]) <= 255
        assert length(json.dumps(body["fields"]["description"], ensure_ascii=False, separators=(",", ":"))) <= 32_767
        issue["fields"] |= body["fields"]
        issue["properties"] |= {one["key"]: one["value"] for one in body["properties"]}

    def _set_property(self, body, issue_id, key):
        self.writing("property")
        self.issues[issue_id]["properties"][key] = body

    def _link(self, body):
        assert body["type"] == {"name": "Blocks"}
        self.writing("link")
        if (ends := (body["inwardIssue"]["id"], body["outwardIssue"]["id"])) not in self.relations.values():
            self.relations[str(next(self._link_numbers))] = ends

    def _unlink(self, body, link_id):
        self.writing("unlink")
        del self.relations[link_id]
