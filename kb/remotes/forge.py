"""What kb needs from a forge. GitLab's merge requests and notes go by GitHub's names here."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

# In bytes, which are never fewer than the characters that the forges count.
TEXT_LIMITS = {"GitHub": 65_536, "GitLab": 1_000_000}


@dataclass(frozen=True)
class PullRequest:
    number: int
    url: str
    title: str
    body: str
    # The commit at its tip.
    head: str
    is_open: bool
    merged: bool
    draft: bool
    auto_merge: bool
    # What GitHub's GraphQL API knows it by.
    node_id: str = ""


@dataclass(frozen=True)
class Comment:
    id: int
    url: str
    body: str


class Forge(Protocol):
    def close(self) -> None: ...

    def pull_requests(self, branch: str, base: str, *, is_open: bool) -> Iterator[PullRequest]:
        """Those from this repository's own branch, newest first. Merged ones may be among the closed."""

    def open_pull_request(self, branch: str, base: str, title: str, body: str) -> PullRequest: ...

    def edit_pull_request(self, pull: PullRequest, title: str, body: str) -> PullRequest: ...

    def close_pull_request(self, pull: PullRequest, body: str) -> None: ...

    def start_auto_merge(self, pull: PullRequest, head: str) -> bool:
        """Only while `head` is its tip. True if nothing had to be waited for, so that it is merged already."""

    def stop_auto_merge(self, pull: PullRequest) -> None: ...

    def own_comments(self, number: int) -> Iterator[Comment]:
        """Those that the token's owner wrote, oldest first."""

    def add_comment(self, number: int, body: str) -> Comment: ...

    def edit_comment(self, number: int, comment: Comment, body: str) -> Comment: ...
