"""Judges from its place and its shape whether a document is a decision record."""

import re
from typing import NamedTuple

from kb.sources.documents.evidence import WEIGHING, Evidence
from kb.sources.documents.fields.statuses import offers_choices, stated_status
from kb.sources.documents.fields.titles import Title
from kb.sources.documents.languages import has_cue, role_of
from kb.sources.documents.location import A_TEMPLATE, Location, names_decisions, names_template
from kb.sources.documents.outline import Outline
from kb.sources.documents.styles import STYLES

NOT_A_RECORD = "it has neither the sections nor the status of a decision record"

_LINE_OPENING = re.compile(
    r"^[^\w\n]{0,12}(?:\d[\d.]{0,6} |<\w{1,6}>)?_{0,2}([^\W\d_][^\n:|*_<=]{1,60})(?:[:|*_<=]|$)", re.M
)
_PLACEHOLDER_TITLE = re.compile(
    r"\[[^\]]*\]|\{.*\}|<.*>|(?:\w+[- ])?(?:n{3,}|x{3,}|number[.:])(?!\w).*"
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
    openings = _LINE_OPENING.findall(text)
    roles = {role for opening in set(openings) if (role := role_of(opening.strip()))}
    seen = Evidence(location, Title(), roles, has_status="status" in roles)
    if location.name.is_serial and (seen.parts >= 2 or seen.has("status", "created")):
        return True
    parts_needed = 1 if seen.has_status else 2 if seen.has("decision") else 3
    argues = seen.has("status", "decision", *WEIGHING) and seen.parts >= parts_needed
    return argues or any(map(names_decisions, openings[:3]))


def judge(location: Location, title: Title, outline: Outline, *, has_sidecar: bool) -> Judgement:
    roles = {section.role for section in outline.sections if section.is_heading or section.is_prominent}
    seen = Evidence(location, title, roles, stated_status(outline)[0] != "unknown", has_sidecar)
    if _is_template(location, title, outline):
        return Judgement(f"{A_TEMPLATE}: its title or status is still to be filled in")
    if not outline.blocks:
        return Judgement("it has no text of its own")
    if not (seen.has_status or location.name.number) and (seen.has("agenda") or has_cue("meeting", title.text)):
        return Judgement("it is meeting notes")
    if not _only_introduces(seen) and any(style(seen) for style in STYLES):
        return Judgement()
    if location.is_front_page or location.is_named_as_log:
        return Judgement("it is an index or an introduction, not a decision")
    if seen.is_named_as_guide:
        return Judgement("it is a guide, not a decision")
    hints = seen.parts + 2 * seen.has_status + location.is_suggestive + location.among_proposals
    return Judgement(NOT_A_RECORD, neighbours_decide=seen.is_numbered or hints >= 3)


def _only_introduces(seen: Evidence) -> bool:
    """A README may name the sections of a record while explaining them, so it must have a status or a date too."""
    if not seen.location.is_front_page or seen.has_sidecar or (seen.has_status and seen.parts >= 2):
        return False
    return seen.location.is_named_as_log or not (seen.has("decision") and seen.is_signed)


def _is_template(location: Location, title: Title, outline: Outline) -> bool:
    if _PLACEHOLDER_TITLE.fullmatch(title.text):
        return True
    if location.name.number or location.name.date:
        # A real record may keep the menu of statuses, but then it has more than quoted instructions.
        written = (block for block in outline.blocks if block.kind == "paragraph" and not block.aside)
        return offers_choices(outline) and all(len(block.text.split()) < 5 for block in written)
    return offers_choices(outline) or names_template(title.text)
