"""A form as the page that people review and edit, and back."""

import re
import textwrap
from typing import cast

import msgspec

from kb.base.errors import Unreadable
from kb.base.typed import convert
from kb.records.fields import Fields
from kb.records.page import BODY, Page, is_section
from kb.sources.documents.forms.form import Form, Heading, Role
from kb.sources.documents.forms.roles import ROLES, role_in_design

OPENING, SIDECAR, HEADINGS, TERMS = "## Opening", "## Sidecar", "## Headings", "## Terms"

_IN_THE_BODY = ("opening", "sidecar", "headings", "terms")
_ITEM = re.compile(r"^([ \t]*)(?:[-*+]|\d+[.)]) +(\S.*?)(?: +\[([a-z, -]*)\])?[ \t]*$", re.M)
_INTRODUCTION = "`kb new --document` and `kb spec new` write in this form. Edit the page to change what they write."


def as_fields(form: Form) -> Fields:
    values, plain = msgspec.to_builtins(form), msgspec.to_builtins(Form())
    header = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in values.items()
        if name not in _IN_THE_BODY and (value != plain[name] or name == "family")
    }
    return {"title": form.title, "scope": "meta", "grounding": "structural", **header} | {
        BODY: _INTRODUCTION,
        OPENING: _shown("A document begins like this:", form.opening),
        SIDECAR: _shown("The file beside it holds:", form.sidecar),
        HEADINGS: "\n".join(map(_as_item, form.headings)),
        TERMS: ", ".join(form.terms),
    }


def read_form(page: Page) -> Form:
    """Raises `Unreadable`."""
    header = {name: value for name, value in page.values.items() if not (is_section(name) or name in _IN_THE_BODY)}
    sections = {name.casefold(): text.partition("\n")[2] for name, text in page.texts.items() if is_section(name)}
    opening, sidecar, headings, terms = (
        sections.get(name.casefold(), "") for name in (OPENING, SIDECAR, HEADINGS, TERMS)
    )
    form = convert(header, page.lines, Form)
    form.opening, form.sidecar = _example_in(opening, OPENING), _example_in(sidecar, SIDECAR)
    form.headings = tuple(_heading(*item) for item in _ITEM.findall(headings))
    form.terms = tuple(filter(None, (term.strip(" -*") for term in re.split("[,\n]", terms))))
    return form


def _shown(lead: str, text: str) -> str:
    """Indented, since a `## ` line would begin a section of the page even inside a fence."""
    return f"{lead}\n\n{textwrap.indent(text, '    ')}" if text else ""


def _example_in(section: str, name: str) -> str:
    lines = [line for line in section.expandtabs(4).split("\n") if line.strip()]
    if any(not line.startswith("    ") for line in lines[1:]) or (len(lines) == 1 and not lines[0].startswith(" ")):
        raise Unreadable(f"under `{name}`, every line after the first must be indented by four spaces")
    return "\n".join(line[4:] for line in section.expandtabs(4).split("\n") if not line[:4].strip()).strip("\n")


def _as_item(heading: Heading) -> str:
    notes = ", ".join(filter(None, [heading.role, "" if heading.usual else "optional"]))
    return f"{'  ' * (heading.level - 1)}- {heading.text}{f' [{notes}]' if notes else ''}"


def _heading(indent: str, text: str, written_notes: str) -> Heading:
    notes = written_notes.replace(",", " ").split()
    if not {*ROLES, "optional"}.issuperset(notes):
        text, notes = f"{text} [{written_notes}]", []
    role = next((cast(Role, note) for note in notes if note != "optional"), None)
    return Heading(text, 2 if indent else 1, role or role_in_design(text), "optional" not in notes)
