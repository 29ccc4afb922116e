"""Turns the title and the fields that open a document into lines with slots."""

import re

from msgspec import Struct

from kb.sources.documents.fields.dates import find_date
from kb.sources.documents.fields.titles import parse_title
from kb.sources.documents.forms.dates import spellings_of
from kb.sources.documents.forms.form import SLOTS, TABLE_RULE, field_in
from kb.sources.documents.forms.skeleton import Skeleton, Typed
from kb.sources.documents.languages import role_of, says_nothing
from kb.sources.documents.markup import inline
from kb.sources.documents.names import Name
from kb.sources.documents.words import fold

TITLE, FENCE, TABLE = "(title)", "(fence)", "(table)"

_MOST_LINES = 60
# A template's letters in place of the number, or the kind of document.
_OTHER_PREFIX = re.compile(
    r"^\w{0,6}[- ]?(?:N{3,6}|X{3,6}|NUMBER)[.:]? (?:- )?|^(?i:(?:tech\w* )?(?:design|spec|proposal)(?: doc\w*)?): "
)
_NUMBER = re.compile(r"\d{1,6}|\b(?:N{3,6}|X{3,6}|NUMBER)\b")


class Line(Struct, frozen=True, array_like=True):
    # The same in every document that has this line.
    key: str
    # It begins with a line break if a blank line comes before it.
    text: str
    # The number as it was written, zeros and all.
    digits: str = ""
    # A value for which there is no slot. A family may have the same one throughout.
    value: str = ""


class Opening:
    """Reads one document, and notes how that spells its date and its status."""

    def __init__(self, name: Name, markup: str) -> None:
        self._name, self._markup = name, markup
        self.dates: list[tuple[str, str]] = []
        self.status = ""
        self._in_header: set[str] = set()

    def read(self, skeleton: Skeleton, title: Typed | None, end: int) -> list[Line]:
        lines, rows = self.header(skeleton.header), skeleton.lines
        for row in range(end):
            if title and row == title.row:
                found: Line | None = self._title(title)
            elif rows[row] and not (title and title.row < row < title.end):
                found = self._table_line(rows, row) or self._field(rows[row]) or self._date_line(rows[row])
            else:
                continue
            if found and len(lines) < _MOST_LINES:
                is_apart = bool(lines) and not rows[row - 1]
                lines.append(Line(found.key, "\n" * is_apart + found.text, found.digits, found.value))
        return _once_each(lines)

    def header(self, rows: list[str]) -> list[Line]:
        lines: list[Line] = []
        for row, following in zip(rows[:400], [*rows[1:], ""], strict=False):
            if row.rstrip() in ("---", "+++"):
                lines.append(Line(f"{FENCE} {row.rstrip()} {bool(lines)}", row.rstrip()))
            elif row[:1].isalpha() and (found := self._field(row.partition(" #")[0], following, in_header=True)):
                lines.append(found)
        return _once_each(lines)

    def note(self, role: str, value: str) -> None:
        if role == "status":
            self.status = self.status or value.strip()
        elif not self.dates and (date := find_date(value, 1)):
            self.dates = spellings_of(date)

    def _title(self, heading: Typed) -> Line:
        text, digits = self._with_title_slot(heading.text)
        if self._markup != "restructuredtext":
            return Line(TITLE, f"{heading.mark} {text}", digits)
        rule = f"${{rule:{heading.mark[0]}}}"
        return Line(TITLE, "\n".join([rule] * (len(heading.mark) - 1) + [text, rule]), digits)

    def _with_title_slot(self, written: str) -> tuple[str, str]:
        plain, title = inline.plain(written), parse_title(written, 1)
        prefix = plain[: max(plain.rfind(title.text), 0)] if title.text else ""
        if date := find_date(prefix, 1):
            self.note("date", prefix)
            prefix = prefix.replace(date.text, "${date}")
        prefix = prefix or next(iter(_OTHER_PREFIX.findall(plain)), "")
        text, digits = _with_number_slot(prefix)
        return text + "${title}", digits

    def _field(self, row: str, following: str = "", *, in_header: bool = False) -> Line | None:
        field = field_in(row.rstrip())
        if not field or len(field["label"].split()) > 4:
            heads_the_fields = row.startswith("#") and role_of(row.lstrip("# ")) == "metadata"
            return Line("(metadata)", row) if heads_the_fields else None
        lead, written = " ".join(field["lead"].split()), field["value"].strip()
        slot, digits = self._slot(field["label"], written.strip("\"'") if in_header else written)
        if in_header and slot in ("${status}", "${authors}"):
            # After `status` and `authors`, `stage` and `reviewers` mean something else.
            is_repeated = slot in self._in_header
            self._in_header.add(slot)
            slot = "" if is_repeated else slot
        is_list = written.startswith("[") or (not written and following.lstrip().startswith("- "))
        if in_header and is_list and slot in ("${deciders}", "${authors}", "${tags}", "${supersedes}"):
            slot = f"[{slot}]"
        ending = " |" if row.startswith("|") else "\\" if written.endswith("\\") else ""
        key = f"{'header' if in_header else 'attribute' if row[0] == ':' else 'field'} {fold(field['label'])}"
        return Line(key, f"{lead} {slot or '${value}'}{ending}", digits, "" if slot else written[:80])

    def _slot(self, label: str, value: str) -> tuple[str, str]:
        role = role_of(label) or ""
        slot = SLOTS.get(role)
        if self._markup == "asciidoc" and value.lower() == f"{{{label.lower()}}}":
            return value, ""
        if role == "title":
            return self._with_title_slot(value)
        if role == "number" and re.fullmatch(r"[\w-]{1,20}", value) and _NUMBER.search(value):
            return _with_number_slot(value)
        if slot in ("status", "date"):
            self.note(slot, value)
        if slot == "supersedes" and value.isprintable() and fold(value) and says_nothing(value):
            return f"${{supersedes:{inline.plain(value)}}}", ""
        if not slot and fold(value) and fold(value) == fold(self._name.subject):
            return "${slug:_}" if "_" in value else "${slug}", ""
        return f"${{{slot}}}" if slot else "", ""

    def _date_line(self, row: str) -> Line | None:
        date = find_date(row, 1) if len(row) < 40 else None
        if not date or date.text not in row or fold(row) != fold(date.text):
            return None
        self.note("date", row)
        return Line("(date)", row.replace(date.text, "${date}"))

    def _table_line(self, rows: list[str], row: int) -> Line | None:
        """A table's head and rule, and its one row where the labels run across."""
        if rows[row] == "|===":
            return Line(f"{TABLE} {'|===' in rows[:row]}", rows[row])
        if not rows[row].startswith("|"):
            return None
        cells = _cells(rows[row])
        if TABLE_RULE.fullmatch(rows[row]):
            return Line(f"{TABLE} rule", _row(["---"] * len(cells)))
        if TABLE_RULE.fullmatch(rows[row + 1]) and (_runs_across(cells) or role_of(cells[0]) not in SLOTS):
            return Line(f"{TABLE} head", _row(cells))
        if row >= 2 and TABLE_RULE.fullmatch(rows[row - 1]) and _runs_across(labels := _cells(rows[row - 2])):
            return Line(f"{TABLE} row", _row([self._slot(*pair)[0] for pair in zip(labels, cells, strict=False)]))
        return None


def _with_number_slot(text: str) -> tuple[str, str]:
    if not (numbers := list(_NUMBER.finditer(text))):
        return text, ""
    last = numbers[-1]
    # `NNNN` shows how many digits there are, and `NUMBER` does not.
    digits = "" if last[0] == "NUMBER" else re.sub("[NX]", "0", last[0])
    return f"{text[: last.start()]}${{number}}{text[last.end() :]}", digits


def _once_each(lines: list[Line]) -> list[Line]:
    first: dict[str, Line] = {}
    for line in lines:
        first.setdefault(line.key, line)
    return list(first.values())


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.removeprefix("|").removesuffix("|").split("|")]


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _runs_across(labels: list[str]) -> bool:
    return sum(role_of(label) in SLOTS for label in labels) >= 2
