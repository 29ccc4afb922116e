"""kb's one comment on a pull request of code."""

import json
import os
import re
from contextlib import closing
from pathlib import Path

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.remotes.api import create_once
from kb.remotes.clients import connect
from kb.remotes.forge import TEXT_LIMITS, Comment
from kb.remotes.servers import HOW_TO_NAME_A_SERVER
from kb.review.links import project_of

_MARKER = "<!-- kb:check -->"
_CUT = "\n\nThe rest is too long for a comment. `kb check` prints all of it."


def post_comment(repository: Repository, body: str, number: int | None, *, create: bool = True) -> str | None:
    """The comment's address. Without `create`, None if there is none to update."""
    project = project_of(repository)
    if project is None:
        raise KbError("kb cannot comment, because the remote is no forge that it knows.", HOW_TO_NAME_A_SERVER)
    pull = _number_in_ci() if number is None else number
    text = _cut(f"{_MARKER}\n\n{body.strip()}", TEXT_LIMITS[project.server.product])
    with closing(connect(project)) as forge:

        def find() -> Comment | None:
            return next((comment for comment in forge.own_comments(pull) if comment.body.startswith(_MARKER)), None)

        comment = find()
        if comment is None and create:
            comment = create_once(lambda: forge.add_comment(pull, text), find)
        if comment and comment.body != text:
            comment = forge.edit_comment(pull, comment, text)
    return comment.url if comment else None


def _number_in_ci() -> int:
    in_ref = re.fullmatch(r"refs/pull/(\d+)/\w+", os.environ.get("GITHUB_REF", ""))
    number = os.environ.get("CI_MERGE_REQUEST_IID") or (in_ref[1] if in_ref else _number_in_event())
    if not number.isdecimal():
        raise KbError(
            "kb cannot tell which pull request to comment on.",
            "Give its number, or run this in a pull request's job in GitHub Actions or GitLab CI.",
        )
    return int(number)


def _number_in_event() -> str:
    """Under `pull_request_target`, the ref is the base's."""
    path = os.environ.get("GITHUB_EVENT_PATH")
    try:
        return str(json.loads(Path(path).read_bytes())["pull_request"]["number"]) if path else ""
    except (KeyError, TypeError):
        # The event of a push, say. The caller asks for the number.
        return ""
    except (OSError, ValueError) as error:
        raise KbError(f"kb cannot read the workflow's event in {path}: {error}") from error


def _cut(text: str, limit: int) -> str:
    data = text.encode()
    if len(data) <= limit:
        return text
    # Only whole lines are kept, since half of one could undo its escaping.
    return data[: limit - len(_CUT)].rpartition(b"\n")[0].decode() + _CUT
