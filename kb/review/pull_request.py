"""Keeps a proposal's one pull request in step with it, and leaves alone what people wrote there."""

import re
from itertools import islice

from kb.base.text import unix_lines
from kb.remotes.api import create_once
from kb.remotes.forge import Forge, PullRequest
from kb.review.description import TITLE_START, description_of, title_of
from kb.review.offer import Offer

_OWN_PART = re.compile(r"^<!-- kb:proposal (\w+) -->$.*?(?:^<!-- /kb:proposal -->$|\Z)", re.MULTILINE | re.DOTALL)
_CLOSED_ONES_COMPARED = 100
_WITHDRAWN = "kb closed this, because nothing in it is left to review."


class Thread:
    """The pull requests of one proposal's branch. `current` is the open one."""

    def __init__(self, forge: Forge, offer: Offer, limit: int) -> None:
        self._forge = forge
        self._offer = offer
        self._limit = limit
        self._branches = (offer.branch, offer.store.names.branch)
        self.current = self._find_open()

    def declined(self) -> PullRequest | None:
        """One that was closed unmerged with the very same changes."""
        offer = self._offer
        for pull in islice(self._forge.pull_requests(*self._branches, is_open=False), _CLOSED_ONES_COMPARED):
            own = _OWN_PART.search(unix_lines(pull.body))
            # The description lags behind a reviewer's edit, and the commit is gone with its branch. So both are tried.
            if not pull.merged and ((own and own[1] == offer.fingerprint) or offer.is_same_as(pull.head)):
                return pull
        return None

    def open(self) -> PullRequest:
        title, body = title_of(self._offer), self._described("")
        self.current = create_once(lambda: self._forge.open_pull_request(*self._branches, title, body), self._find_open)
        return self.update(self.current)

    def update(self, pull: PullRequest) -> PullRequest:
        """Returns the same object if there was nothing to change."""
        title = title_of(self._offer) if pull.title.startswith(TITLE_START) else pull.title
        body = self._described(pull.body)
        is_current = (title, body.strip()) == (pull.title, unix_lines(pull.body).strip())
        return pull if is_current else self._forge.edit_pull_request(pull, title, body)

    def withdraw(self, pull: PullRequest) -> None:
        self._forge.close_pull_request(pull, _with_own_part(pull.body, "withdrawn", _WITHDRAWN))

    def _find_open(self) -> PullRequest | None:
        return next(self._forge.pull_requests(*self._branches, is_open=True), None)

    def _described(self, body: str) -> str:
        fingerprint = self._offer.fingerprint
        room = self._limit - len(_with_own_part(body, fingerprint, "").encode())
        return _with_own_part(body, fingerprint, description_of(self._offer, room))


def _with_own_part(body: str, fingerprint: str, text: str) -> str:
    own = f"<!-- kb:proposal {fingerprint} -->\n\n{text}\n\n<!-- /kb:proposal -->"
    replaced, found = _OWN_PART.subn(lambda _: own, unix_lines(body), count=1)
    return replaced if found else f"{replaced}\n\n{own}".lstrip()
