"""GitHub and GitHub Enterprise."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct

from kb.remotes.api import Api, Refused
from kb.remotes.forge import Comment, PullRequest
from kb.remotes.project import Project

_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}


class _Repository(Struct):
    id: int
    # Only a token that may push is told these.
    allow_merge_commit: bool = True
    allow_squash_merge: bool = True


class _Branch(Struct):
    ref: str
    sha: str
    repo: _Repository | None = None


class _Pull(Struct):
    number: int
    node_id: str
    html_url: str
    state: str
    title: str
    head: _Branch
    base: _Branch
    body: str | None = None
    merged_at: str | None = None
    draft: bool = False
    auto_merge: dict[str, Any] | None = None

    def common(self) -> PullRequest:
        return PullRequest(
            self.number,
            self.html_url,
            self.title,
            self.body or "",
            self.head.sha,
            is_open=self.state == "open",
            merged=self.merged_at is not None,
            draft=self.draft,
            auto_merge=self.auto_merge is not None,
            node_id=self.node_id,
        )


class _User(Struct):
    id: int
    type: str = "User"


class _Comment(Struct):
    id: int
    html_url: str
    body: str = ""
    user: _User | None = None

    def common(self) -> Comment:
        return Comment(self.id, self.html_url, self.body)


class _GraphQLError(Struct):
    message: str


class _GraphQLReply(Struct):
    errors: list[_GraphQLError] = []


class GitHub:
    def __init__(self, project: Project, token: str) -> None:
        api_url = project.server.api_url
        hint = f"Check that the token is valid, and that it may write pull requests in {project.path}."
        self._api = Api("GitHub", api_url, token, _HEADERS, hint)
        self._graphql_url = f"{api_url.removesuffix('/v3')}/graphql"
        self._owner = project.path.partition("/")[0]
        self._repo = f"/repos/{project.path}"

    def close(self) -> None:
        self._api.close()

    def pull_requests(self, branch: str, base: str, *, is_open: bool) -> Iterator[PullRequest]:
        state, head = "open" if is_open else "closed", f"{self._owner}:{branch}"
        for pull in self._api.each(f"{self._repo}/pulls", list[_Pull], head=head, base=base, state=state):
            if pull.head.ref == branch and pull.head.repo and pull.base.repo and pull.head.repo.id == pull.base.repo.id:
                yield pull.common()

    def open_pull_request(self, branch: str, base: str, title: str, body: str) -> PullRequest:
        fields = {"head": branch, "base": base, "title": title, "body": body}
        return self._api.call("POST", f"{self._repo}/pulls", _Pull, fields).common()

    def edit_pull_request(self, pull: PullRequest, title: str, body: str) -> PullRequest:
        return self._change(pull, title=title, body=body)

    def close_pull_request(self, pull: PullRequest, body: str) -> None:
        self._change(pull, state="closed", body=body)

    def start_auto_merge(self, pull: PullRequest, head: str) -> bool:
        allowed = self._api.call("GET", self._repo, _Repository)
        method = "MERGE" if allowed.allow_merge_commit else "SQUASH" if allowed.allow_squash_merge else "REBASE"
        fields = {"pullRequestId": pull.node_id, "expectedHeadOid": head, "mergeMethod": method}
        try:
            self._mutate("enablePullRequestAutoMerge", fields)
        except Refused as refusal:
            # GitHub declines to wait for a pull request that has nothing to wait for.
            if "clean status" not in refusal.message:
                raise
            self._mutate("mergePullRequest", fields)
            return True
        return False

    def stop_auto_merge(self, pull: PullRequest) -> None:
        self._mutate("disablePullRequestAutoMerge", {"pullRequestId": pull.node_id})

    def own_comments(self, number: int) -> Iterator[Comment]:
        for comment in self._api.each(f"{self._repo}/issues/{number}/comments", list[_Comment]):
            if comment.user and (comment.user.id == self._user.id if self._user else comment.user.type == "Bot"):
                yield comment.common()

    def add_comment(self, number: int, body: str) -> Comment:
        return self._api.call("POST", f"{self._repo}/issues/{number}/comments", _Comment, {"body": body}).common()

    def edit_comment(self, number: int, comment: Comment, body: str) -> Comment:
        return self._api.call("PATCH", f"{self._repo}/issues/comments/{comment.id}", _Comment, {"body": body}).common()

    @cached_property
    def _user(self) -> _User | None:
        """None for the token of an app or a workflow, which may not ask who it is, and writes as a bot."""
        try:
            return self._api.call("GET", "/user", _User)
        except Refused as refusal:
            if refusal.status != 403:
                raise
            return None

    def _change(self, pull: PullRequest, **fields: str) -> PullRequest:
        return self._api.call("PATCH", f"{self._repo}/pulls/{pull.number}", _Pull, fields).common()

    def _mutate(self, name: str, fields: dict[str, str]) -> None:
        """Auto-merge is missing from the REST API."""
        input_type = f"{name[0].upper()}{name[1:]}Input"
        query = f"mutation($input: {input_type}!) {{ {name}(input: $input) {{ clientMutationId }} }}"
        request = {"query": query, "variables": {"input": fields}}
        reply = self._api.call("POST", self._graphql_url, _GraphQLReply, request)
        if reply.errors:
            raise Refused(200, f"GitHub refused: {'; '.join(error.message for error in reply.errors)}")
