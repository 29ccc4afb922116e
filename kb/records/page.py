"""A file seen as fields, where changing one field leaves every other byte alone.

The fields of a YAML file are its top-level keys. A Markdown record also has its opening text (`BODY`) and each of its
`## ` sections, named by their heading line.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import frontmatter
from frontmatter.default_handlers import BaseHandler

from kb.base.errors import Unreadable
from kb.base.limits import MAX_RECORD_BYTES
from kb.base.text import decode_as_saved, encode_as_saved, printable, unix_lines
from kb.base.yaml_reading import read_mapping
from kb.base.yaml_writing import as_read, rewrite_value, write_mapping
from kb.records.items import flatten

BODY = "#"
_MAX_REPEATS = 100
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_HEADING = re.compile(r"^(?=## )", re.MULTILINE)
# The line ends that libyaml counts.
_AFTER_LINE = re.compile("(?<=[\n\x85\u2028\u2029])")
_OPENING = re.compile(r"\s*---[ \t]*\n")
_PREAMBLE = re.compile(r"(?:[ \t]*(?:#.*)?\n|---[ \t]*\n)*")


class _FrontMatter(BaseHandler):
    """Makes python-frontmatter agree with kb's YAML, and complain where it would return an empty header."""

    FM_BOUNDARY = re.compile(r"^---[ \t]*$", re.MULTILINE)
    START_DELIMITER = END_DELIMITER = "---"

    def split(self, text: str) -> tuple[str, str]:
        if not _OPENING.match(text):
            raise Unreadable("a record must begin with a `---` line and its header")
        try:
            header, body = super().split(text)
        except ValueError as error:
            raise Unreadable("the header that opens here is never closed by a `---` line") from error
        return header.removeprefix("\n"), body

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        return write_mapping(metadata).removesuffix("\n")


_FRONT_MATTER = _FrontMatter()


@dataclass(frozen=True)
class Page:
    values: dict[str, Any]
    # The text of each field. A key's text begins with the comments above it.
    texts: dict[str, str]
    lines: dict[str, int] = field(default_factory=dict)
    opening: str = ""
    closing: str = ""
    newline: str = "\n"
    encoding: str = "utf-8"

    @classmethod
    def parse(cls, data: bytes, *, markdown: bool) -> Self:
        if len(data) > MAX_RECORD_BYTES:
            raise Unreadable(f"the file is larger than {MAX_RECORD_BYTES // 1024} KiB")
        saved, encoding = decode_as_saved(data)
        text = unix_lines(saved.removeprefix("\ufeff"))
        if conflict := _CONFLICT.search(text):
            raise Unreadable("a merge left conflict markers here", text.count("\n", 0, conflict.start()) + 1)
        header, body = _FRONT_MATTER.split(text) if markdown else (text, "")
        opening = text[: text.index("\n", text.index("---")) + 1] if markdown else ""
        fence = text[len(opening) + len(header) : len(text) - len(body)]
        first_line = opening.count("\n") + 1
        values, lines = read_mapping(header, first_line)
        before, texts, after = _key_texts(header, {key: line - first_line for key, line in lines.items()})
        if any(is_section(key) for key in values):
            raise Unreadable("a key cannot begin with `#`", first_line)
        sections = _section_texts(body) if markdown else {}
        values |= {name: _section_value(name, section) for name, section in sections.items()}
        mark = "\ufeff" if saved.startswith("\ufeff") else ""
        newline = "\r\n" if saved.count("\r\n") * 2 > saved.count("\n") else "\n"
        return cls(values, texts | sections, lines, mark + opening + before, after + fence, newline, encoding)

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The values, with each edge and endpoint of a YAML file as a field of its own."""
        return self.values if BODY in self.texts else flatten(self.values)

    @property
    def body(self) -> str:
        return "".join(text for name, text in self.texts.items() if is_section(name)).strip()

    @property
    def comment_count(self) -> int:
        """Every `#` of the header that is not part of a key or a value begins, or lies in, a comment."""
        keys = [name for name in self.texts if not is_section(name)]
        written = self.opening + "".join(self.texts[key] for key in keys) + self.closing
        return written.count("#") - str([(key, self.values[key]) for key in keys]).count("#")

    def render(self) -> bytes:
        header = "".join(text for name, text in self.texts.items() if not is_section(name))
        body = "".join(text for name, text in self.texts.items() if is_section(name))
        text = (self.opening + header + self.closing + body).replace("\n", self.newline)
        return encode_as_saved(text, self.encoding)

    def with_value(self, name: str, value: Any, order: Sequence[str] = ()) -> Self:
        """Sets a field, or removes it for None. A new field goes where `order` has it."""
        if as_read(value) == self.values.get(name):
            return self
        old = self.texts.get(name)
        if is_section(name):
            return self.with_text(name, _section_text(name, value), as_read(value), order)
        comments, assignment = split_comments(old or "")
        if value is None:
            return replace(self.with_text(name, None, None), closing=comments + self.closing)
        text = rewrite_value(assignment, name, value) if assignment else write_mapping({name: value})
        return self.with_text(name, comments + text, as_read(value), order)

    def with_text(self, name: str, text: str | None, value: Any, order: Sequence[str] = ()) -> Self:
        """Sets a field to text that is already written, and that reads as `value`."""
        names = list(self.texts)
        if name not in names:
            earlier = order[: order.index(name)] if name in order else names
            names.insert(max((names.index(other) + 1 for other in earlier if other in names), default=0), name)
        texts = {other: kept for other in names if (kept := text if other == name else self.texts[other]) is not None}
        values = {other: value if other == name else self.values[other] for other in texts}
        return replace(self, values=values, texts=_spaced(texts) if is_section(name) else texts)


def write_record(fields: Mapping[str, Any]) -> bytes:
    """A new Markdown record."""
    sections = (_section_text(name, value) or "" for name, value in fields.items() if is_section(name))
    post = frontmatter.Post("".join(sections).strip(), _FRONT_MATTER)
    post.metadata = {name: value for name, value in fields.items() if not is_section(name)}
    return f"{frontmatter.dumps(post)}\n".encode()


def is_section(name: str) -> bool:
    return name.startswith("#")


def as_prose(text: str) -> str:
    """Outside text, made unable to start a section of its own, look like a conflict or steer a terminal."""
    return re.sub(r"^(?=#|<{7}|>{7})", r"\\", printable(unix_lines(text)).strip(), flags=re.MULTILINE)


def split_comments(text: str) -> tuple[str, str]:
    """A key's text as the comments above it, and the rest."""
    comments = _PREAMBLE.match(text)
    assert comments
    return comments[0], text[comments.end() :]


def _key_texts(header: str, rows: Mapping[str, int]) -> tuple[str, dict[str, str], str]:
    """Cuts the header into what precedes the first key, each key's text, and what follows the last value."""
    lines = _AFTER_LINE.split(header if header.endswith("\n") or not header else f"{header}\n")
    for key, row in rows.items():
        if lines[row].startswith((" ", "{", "--- ", "? ")):
            raise Unreadable(f"`{key}` must begin its own line, without indentation or braces", row + 1)
    starts = [*rows.values(), len(lines)]
    for index in range(1, len(starts)):
        while lines[starts[index] - 1].startswith(("#", "\n", "...\n")) or not lines[starts[index] - 1]:
            starts[index] -= 1
    texts = {key: "".join(lines[start:end]) for key, start, end in zip(rows, starts, starts[1:], strict=False)}
    return "".join(lines[: starts[0]]), texts, "".join(lines[starts[-1] :])


def _section_texts(body: str) -> dict[str, str]:
    opening, *sections = _HEADING.split(body)
    texts = {BODY: opening}
    seen: Counter[str] = Counter()
    for section in sections:
        name = section.partition("\n")[0].rstrip()
        if seen[name] == _MAX_REPEATS:
            raise Unreadable(f"the heading `{name}` is used more than {_MAX_REPEATS} times")
        texts[name + "\n" * seen[name]] = section
        seen[name] += 1
    return texts


def _section_value(name: str, text: str) -> str | None:
    return text.strip() or None if name == BODY else text.partition("\n")[2].strip()


def _section_text(name: str, value: str | None) -> str | None:
    if name == BODY:
        return f"\n\n{value}\n\n" if value else "\n\n"
    return None if value is None else f"{name.rstrip():<3}\n\n{value}\n\n"


def _spaced(texts: dict[str, str]) -> dict[str, str]:
    """A blank line between sections and none at the end, wherever a section has come or gone."""
    *inner, last = (name for name in texts if is_section(name))
    spaced = {name: texts[name].rstrip("\n") + "\n\n" for name in inner if not texts[name].endswith("\n\n")}
    return texts | spaced | {last: texts[last].rstrip("\n") + "\n"}
