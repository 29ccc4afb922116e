"""Tells the running of the work from the design of the product. Only the second is worth a record."""

import re

_WORKFLOW = re.compile(
    r"(?i)\b(?:commit(?:s|ted|ting)?|uncommitted|push(?:ed|ing)?(?! notif)|rebas\w+|cherry-pick\w*|stash\w*|amend\w*"
    r"|squash\w*|unstaged|untracked|PRs?|pull requests?|(?:new|this|that|current|which|feature|separate|a) branch"
    r"|merge conflicts?|typos?|proceed|next steps?|what next|sub-?agents?|findings?|review comments?|the plan"
    r"|(?:re-?)?run (?:the |all |it|them|tests?)|work on|start with|(?:lint|test|build|ci) (?:errors?|failures?))\b"
)


def is_chore(text: str) -> bool:
    return bool(_WORKFLOW.search(text))
