"""What a section of a design is for, by its heading."""

import re
from functools import lru_cache
from typing import cast, get_args

from kb.sources.documents.forms.form import Role
from kb.sources.documents.languages import role_of
from kb.sources.documents.words import fold

ROLES: tuple[str, ...] = get_args(Role)

# A decision's reader has no use for these, so the languages' tables do not tell them apart.
_FINER: dict[Role, str] = {
    "non-goals": r"^(?:non ?goals|out of scope|not in scope)",
    "risks": r"\b(?:risks?|security|privacy|threats?|failure modes)\b",
    "testing": r"\b(?:tests?|testing|validation|verification|confirmation|acceptance criteria)\b",
    "rollout": r"\b(?:roll ?out|rollback|migration|deployment|release plan|launch|graduation|milestones|timeline)\b",
    "questions": r"\b(?:open|unresolved|outstanding) (?:questions|issues|points)\b|^questions$",
    "references": r"^(?:references|links|see also|related|more information|prior art)\b",
}
_SAME: dict[str, Role] = {
    "motivation": "context",
    "drivers": "goals",
    "proposal": "design",
    "created": "date",
}
_LOOSER: dict[Role, str] = {
    "alternatives": r"\balternatives?\b",
    "consequences": r"\b(?:impacts?|compatibility|consequences)\b",
    "context": r"\b(?:background|context|problem|current|today)\b",
    "design": r"\b(?:design|architecture|solution|proposal|approach|implementation|explanation)\b",
}


@lru_cache(maxsize=4096)
def role_in_design(heading: str) -> Role | None:
    known = role_of(heading) or ""
    role = _SAME.get(known) or (cast(Role, known) if known in ROLES else None)
    if role in (None, "goals", "consequences"):
        role = _first_match(_FINER, heading) or role
    return role or _first_match(_LOOSER, heading)


def _first_match(table: dict[Role, str], heading: str) -> Role | None:
    folded = fold(heading)
    return next((role for role, pattern in table.items() if re.search(pattern, folded)), None)
