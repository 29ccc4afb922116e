"""A stand-in for GitHub and GitHub Enterprise, held to their published specs."""

from tests.forges.specs import OpenApi, check_mutation
from tests.forges.stand_in import OWN_USER, StandIn

_REPO = "/repos/{owner}/{repo}"
_MOST_CHARACTERS = 65_536


class GitHubStandIn(StandIn):
    routes = (
        ("GET", "/user", "_get_user"),
        ("GET", _REPO, "_get_repository"),
        ("GET", _REPO + "/pulls", "_list_pulls"),
        ("POST", _REPO + "/pulls", "_create_pull"),
        ("PATCH", _REPO + "/pulls/{pull_number}", "_edit_pull"),
        ("GET", _REPO + "/issues/{issue_number}/comments", "_list_comments"),
        ("POST", _REPO + "/issues/{issue_number}/comments", "_create_comment"),
        ("PATCH", _REPO + "/issues/comments/{comment_id}", "_edit_comment"),
    )

    def __init__(self, remote, *, enterprise=False):
        super().__init__(remote)
        self._spec = OpenApi("ghes-3.19" if enterprise else "api.github.com")
        self._prefix, self._graphql = ("/api/v3", "/api/graphql") if enterprise else ("", "/graphql")
        # Whether the token is a workflow's.
        self.is_app = False

    def answer(self, request):
        if (request.method, request.path) == ("POST", self._graphql):
            error = self._mutate(*check_mutation(request.body))
            return 200, {"data": None, "errors": [{"message": error}]} if error else {"data": {}}
        assert request.path.startswith(self._prefix)
        template, handler, named = self.route(request, request.path.removeprefix(self._prefix))
        assert (named.pop("owner", "acme"), named.pop("repo", "shop")) == ("acme", "shop")
        self._spec.check_request(request.method, template, request.query, request.body)
        assert len((request.body or {}).get("body", "")) <= _MOST_CHARACTERS
        status, content = handler(request.body or request.query, *map(int, named.values()))
        self._spec.check_reply(request.method, template, status, content)
        return status, content

    def _get_user(self, _):
        return (403, {"message": "Resource not accessible by integration"}) if self.is_app else (200, {"id": OWN_USER})

    def _get_repository(self, _):
        return 200, {"id": 1, "allow_merge_commit": False, "allow_squash_merge": True}

    def _list_pulls(self, query):
        wanted = (query["head"], query["base"], query["state"] == "open")
        pulls = [one for one in self.pulls if (f"acme:{one.branch}", one.base, one.state == "open") == wanted]
        return 200, [self._pull(pull) for pull in reversed(pulls)]

    def _create_pull(self, body):
        if self.is_duplicate(body["head"]):
            return 422, {"message": "Validation Failed", "errors": [{"message": "A pull request already exists"}]}
        return 201, self._pull(self.add_pull(body["head"], body["base"], body["title"], body["body"]))

    def _edit_pull(self, body, number):
        vars(self.pulls[number - 1]).update(body)
        return 200, self._pull(self.pulls[number - 1])

    def _list_comments(self, _, number):
        return 200, [self._comment(note) for note in self.notes if note.number == number]

    def _create_comment(self, body, number):
        return 201, self._comment(self.add_note(number, body["body"]))

    def _edit_comment(self, body, comment_id):
        (note,) = (note for note in self.notes if note.id == comment_id)
        note.body = body["body"]
        return 200, self._comment(note)

    def _mutate(self, name, given):
        pull = self.pulls[int(given["pullRequestId"].removeprefix("PR_")) - 1]
        if name == "disablePullRequestAutoMerge":
            return self.stop_auto_merge(pull)
        assert (given["expectedHeadOid"], given["mergeMethod"]) == (pull.head, "SQUASH")
        if name == "mergePullRequest":
            return self.squash(pull)
        if not self.allows_auto_merge:
            return "Auto merge is not allowed for this repository"
        if not self.has_checks:
            return "Pull request is in clean status"
        pull.auto_merge = True
        return None

    def _pull(self, pull):
        return {
            "number": pull.number,
            "node_id": f"PR_{pull.number}",
            "html_url": f"{self.origin}/acme/shop/pull/{pull.number}",
            "state": "open" if pull.state == "open" else "closed",
            "title": pull.title,
            "body": pull.body or None,
            "merged_at": "2026-01-01T00:00:00Z" if pull.state == "merged" else None,
            "draft": pull.draft,
            "auto_merge": {"merge_method": "squash"} if pull.auto_merge else None,
            "head": {"ref": pull.branch, "sha": pull.head, "repo": {"id": 2 if pull.from_fork else 1}},
            "base": {"ref": pull.base, "sha": "0" * 40, "repo": {"id": 1}},
        }

    def _comment(self, note):
        return {
            "id": note.id,
            "html_url": f"{self.origin}/acme/shop/pull/{note.number}#issuecomment-{note.id}",
            "body": note.body,
            "user": {"id": note.author, "type": "Bot" if self.is_app and note.author == OWN_USER else "User"},
        }
