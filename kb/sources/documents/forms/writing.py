"""Writes a new document in a form."""

import datetime
import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast
from urllib.parse import quote

from kb.base.errors import KbError
from kb.records.vocabulary import Status
from kb.sources.documents.forms.dates import ISO, spell
from kb.sources.documents.forms.form import Form, Heading, Role, field_in, fields_in
from kb.sources.documents.forms.roles import role_in_design
from kb.sources.documents.markup.headers import front_matter, split_header
from kb.sources.documents.words import words

_SLOT = re.compile(r"\$\{(\w+)(?::([^{}]*))?\}")
_PROSE_SLOT = re.compile(r"\$\{(?:why|decision|rejected)\}")
_SLUG_LETTERS = 70
_YAML_KEYWORDS = ("yes", "no", "true", "false", "null")
# Where each part goes if the opening has no slot for it, the best place first; and the heading to add if need be.
_SECTIONS: dict[str, tuple[tuple[Role, ...], str]] = {
    "why": (("rationale", "context"), "Context"),
    "decision": (("decision", "summary", "design"), "Decision"),
    "rejected": (("alternatives", "options"), "Alternatives"),
}
_FIELDS: tuple[Role, ...] = ("status", "date", "deciders", "authors", "tags", "supersedes")
_MARKS = {"markdown": ("##", "###"), "asciidoc": ("==", "==="), "restructuredtext": ("-", "~")}


class Predecessor(NamedTuple):
    label: str
    number: int | None
    # Empty for an entry of a log.
    path: str


@dataclass(frozen=True, kw_only=True)
class Content:
    title: str
    date: datetime.date
    status: str
    number: int = 0
    decision: str = ""
    why: str = ""
    rejected: Sequence[str] = ()
    deciders: Sequence[str] = ()
    authors: Sequence[str] = ()
    tags: Sequence[str] = ()
    supersedes: Sequence[Predecessor] = ()
    applies_to: Sequence[str] = ()
    # Of "status" and "date", those to write even if the form has no place for them.
    insisted: Sequence[str] = ()


def path_for(form: Form, content: Content) -> str:
    """It is as the pattern has it, and is not yet checked."""
    name = _Filler(form, content, "").fill(form.file_name)
    return form.log or (name if form.folder == "." else f"{form.folder.removesuffix('/')}/{name}")


def files_for(form: Form, content: Content) -> dict[str, str]:
    """The document, and then any sidecar, by path."""
    path = path_for(form, content)
    filler = _Filler(form, content, path)
    opening, sidecar = form.opening.split("\n"), form.sidecar.split("\n") if form.sidecar_name else []
    slots = {found[1] for found in _SLOT.finditer("\n".join([*opening, *sidecar]))}
    headings, bodies = _sections(form, filler, slots)
    placed = slots | {heading.role for heading in bodies} | ({"date"} if "${date" in form.file_name else set())
    if "supersedes" not in placed and (status := next((one for one in bodies if one.role == "status"), None)):
        bodies[status] += "".join(f"\n\n{form.supersedes_label} {filler.link(one)}" for one in content.supersedes)
        placed.add("supersedes")
    for name in (*content.insisted, "deciders", "tags", "supersedes"):
        if name not in placed and getattr(content, name):
            _add_field(sidecar or opening, form.supersedes_label if name == "supersedes" else name.capitalize(), name)
    if content.applies_to:
        if sidecar or opening[0] != "---" or "---" not in opening[1:]:
            raise KbError("These documents have no YAML front matter, which --applies-to needs.")
        opening.insert(opening.index("---", 1), "applies_to: [${applies_to}]")
    parts = [filler.fill_opening(opening)]
    for heading in headings:
        parts += [heading_line(form, heading), bodies.get(heading, "")]
    files = {path: "\n\n".join(filter(None, parts)) + "\n"}
    if sidecar:
        text = "\n".join(filler.fill_field(line, "yaml") for line in sidecar)
        files[posixpath.join(posixpath.dirname(path), form.sidecar_name)] = f"{text}\n"
    return files


def heading_line(form: Form, heading: Heading) -> str:
    marks = (*form.heading_marks, *_MARKS[form.markup][len(form.heading_marks) :])
    mark = marks[heading.level - 1] or _MARKS[form.markup][heading.level - 1]
    if form.markup != "restructuredtext":
        return f"{mark} {heading.text}"
    rule = mark[0] * max(len(heading.text), 3)
    return "\n".join([rule] * (len(mark) > 1) + [heading.text, rule])


def _sections(form: Form, filler: "_Filler", slots: set[str]) -> tuple[list[Heading], dict[Heading, str]]:
    headings, bodies = list(form.headings), {}
    for name, (roles, plain) in _SECTIONS.items():
        if name not in slots and getattr(filler.content, name):
            fitting = [one for role in roles for one in headings if one.role == role and one not in bodies]
            heading = min(fitting, key=lambda one: (one.level, not one.usual), default=None)
            if heading is None:
                headings.append(heading := Heading(plain, role=role_in_design(plain)))
            bodies[heading] = filler.value(name, "chosen" if heading.role == "options" else "")
    for heading in headings:
        if heading.role in _FIELDS and heading.level == 1 and heading.role not in slots:
            is_given = heading.role != "authors" and getattr(filler.content, heading.role)
            if heading.usual or is_given:
                bodies[heading] = filler.value(heading.role)
    kept, is_inside = [], True
    for heading in headings:
        is_wanted = heading in bodies or (heading.usual and (is_inside or heading.level == 1))
        is_inside = is_wanted if heading.level == 1 else is_inside
        kept += [heading] * is_wanted
    return kept, bodies


def _add_field(lines: list[str], label: str, slot: str) -> None:
    """In the style of the first field, at the end of its run."""
    fields = fields_in(["" if line.startswith("#") else line for line in lines])
    row, model = next(((row, field) for row, field in enumerate(fields) if field), (0, None))
    if model is None:
        lines += ["", f"{label}: ${{{slot}}}"]
        return
    lead = model["lead"].replace(model["label"], label.lower() if model["label"].islower() else label).rstrip()
    while row < len(lines) and (fields[row] or lines[row].startswith("|")) and not _PROSE_SLOT.search(lines[row]):
        row += 1
    is_paragraph = lead.startswith("**") or ((row < 2 or not lines[row - 2]) and lead[0].isupper())
    lines[row:row] = [""] * is_paragraph + [f"{lead} ${{{slot}}}{' |' * lead.startswith('|')}"]


class _Filler:
    def __init__(self, form: Form, content: Content, path: str) -> None:
        self.form, self.content, self._path = form, content, path

    def fill_opening(self, lines: list[str]) -> str:
        text = "\n".join([*lines, "", ""])
        header_end = [*lines, ""].index("") if split_header(text)[0] else 0
        syntax = "mail"
        if inner := front_matter(text)[0]:
            header_end, syntax = inner.count("\n") + 1, "toml" if lines[0] == "+++" else "yaml"
        filled = [self.fill_field(line, syntax if row < header_end else "") for row, line in enumerate(lines)]
        for row, line in enumerate(lines):
            if (rule := _SLOT.fullmatch(line)) and rule[1] == "rule":
                title = filled[row - 1] if row and lines[row - 1] else "".join(filled[row + 1 : row + 2])
                filled[row] = (rule[2] or "=")[0] * max(len(title), 3)
        return "\n".join(filled)

    def fill_field(self, line: str, syntax: str) -> str:
        field = field_in(line)
        if syntax in ("yaml", "toml") and field and _SLOT.search(value := field["value"]):
            if value.startswith("[") and (slot := _SLOT.fullmatch(value[1:-1])):
                return field["lead"] + json.dumps(self._items(slot[1], syntax), ensure_ascii=False)
            return (field["lead"] + _quoted(self.fill(value.strip("\"'"), syntax), syntax)).rstrip()
        return re.sub(r" +(?=\n|\Z)", "", self.fill(line, "cell" if line.startswith("|") else syntax))

    def fill(self, text: str, syntax: str = "") -> str:
        def filled(slot: re.Match[str]) -> str:
            value = self.value(slot[1], slot[2] or "", syntax)
            if syntax == "cell":
                return " ".join(value.split()).replace("|", r"\|")
            return f"\n{value}" if slot[1] == "rejected" and value and not syntax else value

        return _SLOT.sub(filled, text)

    def value(self, name: str, detail: str = "", syntax: str = "") -> str:
        content, form = self.content, self.form
        match name:
            case "title" | "decision" | "why":
                return cast(str, getattr(content, name)).strip()
            case "number":
                return str(content.number).zfill(int(detail) if re.fullmatch("[0-9]", detail) else 0)
            case "slug":
                return _slug(content.title, detail or "-")
            case "date":
                return spell(content.date, detail or (form.date_format if self._path else ISO), form.date_language)
            case "status":
                is_lower = form.statuses.get("accepted", "").islower()
                plain = content.status if is_lower else content.status.capitalize()
                return form.statuses.get(cast(Status, content.status), plain)
            case "rejected":
                chosen = [f"{content.title} (chosen)"] * (detail == "chosen")
                bullet = "*" if form.markup == "asciidoc" else "-"
                return "\n".join(f"{bullet} {' '.join(one.split())}" for one in [*chosen, *content.rejected])
            case "rule":
                return ""
        return ", ".join(self._items(name, syntax)) or detail

    def link(self, earlier: Predecessor, syntax: str = "") -> str:
        if syntax == "mail" and earlier.number is not None:
            return str(earlier.number)
        if not earlier.path:
            return earlier.label
        target = quote(posixpath.relpath(f"/{earlier.path}", posixpath.dirname(f"/{self._path}")))
        if syntax in ("yaml", "toml", "mail"):
            return target
        label = re.sub(r"[\[\]<>`]", "", earlier.label)
        links = {"asciidoc": f"xref:{target}[{label}]", "restructuredtext": f"`{label} <{target}>`_"}
        return links.get(self.form.markup, f"[{label}]({target})")

    def _items(self, name: str, syntax: str) -> list[str]:
        if name == "supersedes":
            return [self.link(one, syntax) for one in self.content.supersedes]
        if name not in ("deciders", "authors", "tags", "applies_to"):
            raise KbError(f"The pattern {self.form.id} has the slot `${{{name}}}`, which kb does not know.")
        return [" ".join(item.split()) for item in getattr(self.content, name)]


def _slug(title: str, separator: str) -> str:
    parts = words(re.sub("['’]", "", title))
    while len(parts) > 1 and len("-".join(parts).encode()) > _SLUG_LETTERS:
        parts.pop()
    return separator.join(parts)[:_SLUG_LETTERS] or "untitled"


def _quoted(value: str, syntax: str) -> str:
    is_plain = re.fullmatch(r"(?:\w[\w ,./()'+-]*)?", value) and value.lower() not in _YAML_KEYWORDS
    return value if is_plain and syntax == "yaml" else json.dumps(value, ensure_ascii=False)
