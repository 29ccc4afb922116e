"""A stand-in for GitLab. Its paths are written here; the fields of merge requests are held to a client's types."""

from tests.forges.specs import check_gitlab_fields
from tests.forges.stand_in import OWN_USER, StandIn

_REQUESTS = "/api/v4/projects/acme%2Fshop/merge_requests"
_MOST_CHARACTERS = 1_000_000
_STATES = {"open": "opened", "closed": "closed", "merged": "merged"}


class GitLabStandIn(StandIn):
    routes = (
        ("GET", "/api/v4/user", "_get_user"),
        ("GET", _REQUESTS, "_list"),
        ("POST", _REQUESTS, "_create"),
        ("PUT", _REQUESTS + "/{iid}", "_edit"),
        ("PUT", _REQUESTS + "/{iid}/merge", "_merge"),
        ("POST", _REQUESTS + "/{iid}/cancel_merge_when_pipeline_succeeds", "_cancel"),
        ("GET", _REQUESTS + "/{iid}/notes", "_list_notes"),
        ("POST", _REQUESTS + "/{iid}/notes", "_create_note"),
        ("PUT", _REQUESTS + "/{iid}/notes/{note}", "_edit_note"),
    )

    def answer(self, request):
        _, handler, named = self.route(request, request.path)
        given = {key: value for key, value in (request.body or request.query).items() if not key.endswith("page")}
        assert all(len(str(value)) <= _MOST_CHARACTERS for value in given.values())
        return handler(given, *map(int, named.values()))

    def _get_user(self, _):
        return 200, {"id": OWN_USER}

    def _list(self, query):
        check_gitlab_fields(query, "AllMergeRequestsOptions")
        wanted = (query["source_branch"], query["target_branch"], query["state"])
        pulls = [one for one in self.pulls if (one.branch, one.base, _STATES[one.state]) == wanted]
        return 200, [self._request(pull) for pull in reversed(pulls)]

    def _create(self, body):
        branch = body.pop("source_branch")
        check_gitlab_fields(body, "EditMergeRequestOptions")
        if self.is_duplicate(branch):
            return 409, {"message": ["Another open merge request already exists for this source branch"]}
        return 201, self._request(self.add_pull(branch, body["target_branch"], body["title"], body["description"]))

    def _edit(self, body, number):
        check_gitlab_fields(body, "EditMergeRequestOptions")
        pull = self.pulls[number - 1]
        if "title" in body:
            pull.title, pull.draft = body["title"].removeprefix("Draft: "), body["title"].startswith("Draft: ")
        pull.body = body["description"]
        if body.get("state_event") == "close":
            self.close(pull)
        return 200, self._request(pull)

    def _merge(self, body, number):
        check_gitlab_fields(body, "AcceptMergeRequestOptions")
        pull = self.pulls[number - 1]
        assert body["sha"] == pull.head
        if not self.allows_auto_merge:
            return 405, {"message": "405 Method Not Allowed"}
        if self.has_checks and body["auto_merge"]:
            pull.auto_merge = True
        else:
            self.squash(pull)
        return 200, self._request(pull)

    def _cancel(self, _, number):
        self.stop_auto_merge(self.pulls[number - 1])
        return 201, {"status": "success"}

    def _list_notes(self, query, number):
        notes = [self._note(note) for note in self.notes if note.number == number]
        return 200, notes if query.get("sort") == "asc" else notes[::-1]

    def _create_note(self, body, number):
        check_gitlab_fields(body, "NoteSchema")
        return 201, self._note(self.add_note(number, body["body"]))

    def _edit_note(self, body, number, note_id):
        check_gitlab_fields(body, "NoteSchema")
        (note,) = (note for note in self.notes if (note.number, note.id) == (number, note_id))
        note.body = body["body"]
        return 200, self._note(note)

    def _request(self, pull):
        content = {
            "iid": pull.number,
            "web_url": f"{self.origin}/acme/shop/-/merge_requests/{pull.number}",
            "state": _STATES[pull.state],
            "title": "Draft: " * pull.draft + pull.title,
            "description": pull.body,
            "sha": pull.head,
            "draft": pull.draft,
            "merge_when_pipeline_succeeds": pull.auto_merge,
            "source_project_id": 2 if pull.from_fork else 1,
            "target_project_id": 1,
        }
        check_gitlab_fields(content, "CondensedMergeRequestSchema", "MergeRequestSchema")
        return content

    def _note(self, note):
        content = {"id": note.id, "body": note.body, "author": {"id": note.author}}
        check_gitlab_fields(content, "NoteSchema")
        return content
