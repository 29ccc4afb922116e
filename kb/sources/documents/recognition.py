"""Judges from its place and its shape whether a document is a decision record."""

import re
from typing import NamedTuple

from kb.sources.documents.languages import has_cue, role_of
from kb.sources.documents.languages.language import Role
from kb.sources.documents.location import Location, is_decision_series, is_known_series, names_template
from kb.sources.documents.outline import Outline
from kb.sources.documents.statuses import offers_choices, stated_status
from kb.sources.documents.titles import Title

NOT_A_RECORD = "it has neither the sections nor the status of a decision record"

# Each group is one thing that a record or a proposal does.
_BACKGROUND: set[Role] = {"context", "motivation", "drivers"}
_WEIGHING: set[Role] = {"options", "alternatives", "comparison"}
_ARGUMENT: tuple[set[Role], ...] = (
    {"summary"}, {"context", "drivers"}, {"motivation"}, {"goals"}, {"decision", "proposal"}, {"rationale"},
    _WEIGHING, {"consequences"},
)  # fmt: skip
_LINE_OPENING = re.compile(
    r"^[^\w\n]{0,12}(?:\d[\d.]{0,6} |<\w{1,6}>)?_{0,2}([^\W\d_][^\n:|*_<=]{1,60})(?:[:|*_<=]|$)", re.M
)
_PLACEHOLDER_TITLE = re.compile(
    r"\[[^\]]*\]|\{.*\}|<[^>]*>|(?:\w+[- ])?(?:n{3,}|x{3,}|number[.:])(?!\w).*"
    r"|(?:(?:your|short|adr|decision|the) )*title(?: (?:of|goes|here)\b.*)?",
    re.I,
)


class Judgement(NamedTuple):
    # Empty for a record.
    doubt: str = ""
    # Whether lying among records would remove the doubt.
    neighbours_decide: bool = False


def is_worth_parsing(location: Location, text: str) -> bool:
    """A quick look at how lines open spares ordinary documents the full parse."""
    if location.is_suggestive:
        return True
    roles = {role for opening in set(_LINE_OPENING.findall(text)) if (role := role_of(opening.strip()))}
    parts = _parts(roles)
    if location.name.is_serial and (parts >= 2 or roles & {"status", "created"}):
        return True
    return bool(
        ("decision" in roles and parts >= 2) or ("status" in roles and parts) or (roles & _WEIGHING and parts >= 3)
    )


def judge(location: Location, title: Title, outline: Outline, *, has_sidecar: bool) -> Judgement:
    has_status = stated_status(outline)[0] != "unknown"
    roles = {section.role for section in outline.sections if section.is_heading or section.is_prominent}
    numbered = location.name.is_serial or bool(title.series)
    if _is_template(location, title, outline):
        return Judgement("it is a template: its title or status is still to be filled in")
    if not outline.blocks:
        return Judgement("it has no text under its title")
    if not has_status and not location.name.number and ("agenda" in roles or has_cue("meeting", title.text)):
        return Judgement("it is meeting notes")
    if has_sidecar or _has_shape(location, title, roles, has_status):
        return Judgement()
    if location.is_front_page or location.is_named_as_log:
        return Judgement("it is an index or an introduction, not a decision")
    if not numbered and has_cue("guide", f"{location.name.subject} {title.text}"):
        return Judgement("it is a guide, not a decision")
    hints = _parts(roles) + 2 * has_status + location.is_suggestive + location.among_proposals
    return Judgement(NOT_A_RECORD, numbered or hints >= 3)


def _is_template(location: Location, title: Title, outline: Outline) -> bool:
    if _PLACEHOLDER_TITLE.fullmatch(title.text):
        return True
    if location.name.number or location.name.date:
        # A real record may keep the menu of statuses, but then it has more than quoted instructions.
        written = (block for block in outline.blocks if block.kind == "paragraph" and not block.aside)
        return offers_choices(outline) and all(len(block.text.split()) < 5 for block in written)
    return offers_choices(outline) or names_template(title.text)


def _parts(roles: set[Role]) -> int:
    return sum(bool(group & roles) for group in _ARGUMENT)


def _has_shape(location: Location, title: Title, roles: set[Role], has_status: bool) -> bool:
    parts = _parts(roles)
    numbered = location.name.is_serial or bool(title.series)
    signed = bool(roles & {"date", "created", "authors", "deciders"})
    series = f"{location.name.series} {title.series}"
    decides = "decision" in roles
    if decides and has_status and parts >= 2:
        return True
    if location.is_front_page and not (has_status and parts >= 2):
        return decides and signed and bool(roles & _BACKGROUND) and not location.is_named_as_log
    if decides and roles & _BACKGROUND and roles & {"consequences", *_WEIGHING}:
        return numbered or signed or not has_cue("guide", f"{location.name.subject} {title.text}")
    if location.among_decisions or is_decision_series(series):
        filed_and_numbered = location.among_decisions and location.name.is_serial
        return has_status or filed_and_numbered or (decides and parts >= 2) or (numbered and (parts > 0 or signed))
    if location.among_proposals or is_known_series(series):
        argues = bool(roles & {"motivation", "goals", "rationale", *_WEIGHING})
        in_order = numbered or signed
        return (has_status and (in_order or parts >= 2)) or (argues and parts >= (2 if in_order else 3))
    if has_status and (numbered or signed) and parts >= (2 if "authors" in roles else 3):
        return bool(roles & {"motivation", "rationale", *_WEIGHING})
    return bool(
        "motivation" in roles and roles & _WEIGHING and parts >= 4 and (numbered or signed or "proposal" in roles)
    )
