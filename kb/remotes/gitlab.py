"""GitLab, hosted or the user's own."""

import time
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import quote

from msgspec import Struct

from kb.remotes.api import Api, Refused
from kb.remotes.forge import Comment, PullRequest
from kb.remotes.project import Project

_DRAFT = "Draft: "
# After a push GitLab takes a moment to see the commit and to check that it merges, and refuses until then.
_NOT_READY = (405, 406, 409, 422)
_PAUSES = (2, 4, 8)


class _MergeRequest(Struct):
    iid: int
    web_url: str
    state: str
    title: str
    target_project_id: int
    source_project_id: int | None = None
    description: str | None = None
    sha: str | None = None
    draft: bool = False
    merge_when_pipeline_succeeds: bool = False

    def common(self) -> PullRequest:
        return PullRequest(
            self.iid,
            self.web_url,
            self.title.removeprefix(_DRAFT),
            self.description or "",
            self.sha or "",
            is_open=self.state == "opened",
            merged=self.state == "merged",
            draft=self.draft,
            auto_merge=self.merge_when_pipeline_succeeds,
        )


class _User(Struct):
    id: int


class _Note(Struct):
    id: int
    body: str
    author: _User | None = None


class _Outcome(Struct):
    status: str = "success"
    message: str = ""


class GitLab:
    def __init__(self, project: Project, token: str) -> None:
        hint = f"Check that the token is valid, has the `api` scope, and belongs to a developer of {project.path}."
        self._api = Api("GitLab", project.server.api_url, token, {}, hint)
        self._project_url = project.url
        self._requests = f"/projects/{quote(project.path, safe='')}/merge_requests"

    def close(self) -> None:
        self._api.close()

    def pull_requests(self, branch: str, base: str, *, is_open: bool) -> Iterator[PullRequest]:
        query = {"source_branch": branch, "target_branch": base, "state": "opened" if is_open else "closed"}
        for request in self._api.each(self._requests, list[_MergeRequest], **query):
            if request.source_project_id == request.target_project_id:
                yield request.common()

    def open_pull_request(self, branch: str, base: str, title: str, body: str) -> PullRequest:
        fields = {"source_branch": branch, "target_branch": base, "title": title, "description": body}
        return self._api.call("POST", self._requests, _MergeRequest, {**fields, "remove_source_branch": True}).common()

    def edit_pull_request(self, pull: PullRequest, title: str, body: str) -> PullRequest:
        # The title is what makes it a draft.
        return self._change(pull, title=_DRAFT * pull.draft + title, description=body)

    def close_pull_request(self, pull: PullRequest, body: str) -> None:
        self._change(pull, state_event="close", description=body)

    def start_auto_merge(self, pull: PullRequest, head: str) -> bool:
        for pause in _PAUSES:
            try:
                return self._merge(pull, head)
            except Refused as refusal:
                if refusal.status not in _NOT_READY:
                    raise
            time.sleep(pause)
        return self._merge(pull, head)

    def stop_auto_merge(self, pull: PullRequest) -> None:
        path = f"{self._requests}/{pull.number}/cancel_merge_when_pipeline_succeeds"
        outcome = self._api.call("POST", path, _Outcome)
        if outcome.status == "error":
            raise Refused(200, f"GitLab did not stop auto-merge: {outcome.message}", f"Cancel it at {pull.url}")

    def own_comments(self, number: int) -> Iterator[Comment]:
        for note in self._api.each(self._notes(number), list[_Note], sort="asc"):
            if note.author == self._user:
                yield self._comment(number, note)

    def add_comment(self, number: int, body: str) -> Comment:
        return self._comment(number, self._api.call("POST", self._notes(number), _Note, {"body": body}))

    def edit_comment(self, number: int, comment: Comment, body: str) -> Comment:
        path = f"{self._notes(number)}/{comment.id}"
        return self._comment(number, self._api.call("PUT", path, _Note, {"body": body}))

    @cached_property
    def _user(self) -> _User:
        return self._api.call("GET", "/user", _User)

    def _change(self, pull: PullRequest, **fields: str) -> PullRequest:
        return self._api.call("PUT", f"{self._requests}/{pull.number}", _MergeRequest, fields).common()

    def _merge(self, pull: PullRequest, head: str) -> bool:
        # Older servers know only the second name, and would merge at once without it.
        fields = {"sha": head, "auto_merge": True, "merge_when_pipeline_succeeds": True}
        return self._api.call("PUT", f"{self._requests}/{pull.number}/merge", _MergeRequest, fields).common().merged

    def _notes(self, number: int) -> str:
        return f"{self._requests}/{number}/notes"

    def _comment(self, number: int, note: _Note) -> Comment:
        return Comment(note.id, f"{self._project_url}/-/merge_requests/{number}#note_{note.id}", note.body)
