"""A design as text, whether kb stores it or a person wrote it in a file: its passages, and what each is for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple

from kb.base.errors import KbError, Unreadable
from kb.base.limits import MAX_DOCUMENT_BYTES, read_up_to
from kb.base.text import decode_text
from kb.base.yaml_reading import read_mapping
from kb.sources.documents.fields.prose import sentences
from kb.sources.documents.guards import check_parsable, readable_text
from kb.sources.documents.languages import role_of
from kb.sources.documents.markup import inline, markdown
from kb.sources.documents.markup.blocks import Block
from kb.spec.document import DRAFTED, Spec, open_spec
from kb.store.store import Store

# `present` describes the system as it is, `cited` repeats the team's records, and `aside` is what will not be done.
Role = Literal[
    "questions", "aside", "cited", "constraints", "acceptance", "present", "steps", "decisions", "impact", "proposal"
]
PROPOSING: tuple[Role, ...] = ("proposal", "decisions", "steps", "impact")

# The first that fits counts.
_HEADINGS: tuple[tuple[Role, str], ...] = (
    ("questions", r"questions|unresolved|open (?:issues|points)"),
    (
        "aside",
        r"rejected|alternatives?|options|prior art|superseded|replaced|retired|no longer|non.?goals|out of scope",
    ),
    ("aside", r"future|history|changelog"),
    ("cited", r"binds?|binding|(?:related|existing|prior|earlier|relevant) (?:decisions|adrs)|references|^rules$"),
    ("constraints", r"constraints?"),
    ("acceptance", r"acceptance|done when|definition of done|success criteria"),
    ("present", r"current|existing|today|as it (?:is|stands)|status quo|^(?:background|context)|call paths|signatures"),
    ("steps", r"steps|tasks|(?:implementation|work|delivery) (?:plan|items|breakdown)|^plan|milestones"),
    ("decisions", r"decisions?$"),
    ("impact", r"impact|affected|risks?|weaknesses|drawbacks"),
    ("proposal", r"propos\w+|design|solution|approach|changes"),
)
_OF_OTHER_LANGUAGES: dict[str | None, Role] = {
    "context": "present",
    "decision": "decisions",
    "options": "aside",
    "alternatives": "aside",
    "comparison": "aside",
}
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"(?s)<!--.{0,2000}?-->")
_OPEN = re.compile(r"(?i:^\W*(?:open )?question\b)|\?[\s*_)]*$|\b(?:TBD|TODO|FIXME)\b")


class Passage(NamedTuple):
    block: Block
    role: Role
    heading: str

    @property
    def is_nested(self) -> bool:
        return self.block.kind in ("item", "paragraph") and self.block.level > (self.block.kind == "item")

    @property
    def text(self) -> str:
        return " | ".join(self.block.cells) or self.block.text


class Sentence(NamedTuple):
    # Inline Markdown, on one line.
    text: str
    line: int
    role: Role
    # The line of the paragraph or the outermost item that it lies in.
    within: int = 0


@dataclass
class Draft:
    """Its properties raise `Unreadable`."""

    file: str
    text: str
    # None for a file on disk.
    spec: Spec | None = None

    @classmethod
    def of(cls, spec: Spec) -> "Draft":
        return cls(spec.file, decode_text(spec.page.render()), spec)

    @cached_property
    def header(self) -> tuple[dict[str, Any], dict[str, int]]:
        """The values of the front matter, and the line of each."""
        found = _FRONT_MATTER.match(self.text)
        return read_mapping(found[1], self.line_at(found.start(1))) if found else ({}, {})

    @cached_property
    def body(self) -> str:
        """Blank lines stand for the front matter, so that each line keeps its number."""
        return _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), self.text)

    @property
    def title(self) -> str:
        first = next((inline.plain(one.text) for one in self.passages if one.block.kind == "heading"), self.file)
        return str(self.header[0].get("title") or first)

    def listed(self, key: str) -> list[str]:
        value = self.header[0].get(key) or []
        return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]

    @cached_property
    def passages(self) -> list[Passage]:
        check_parsable(self.body)
        blocks, found = markdown.parse(self.body), []
        headings = [block for block in blocks if block.kind == "heading"]
        # A lone heading of the first rank is the title, and may hold any word.
        tops = [block for block in headings if block.level == 1]
        above: list[tuple[Block, Role]] = []
        for block in (block for block in blocks if not block.text.startswith(DRAFTED)):
            if block.kind == "heading" and [block] != tops:
                above = [one for one in above if one[0].level < block.level]
                above.append((block, _role(inline.plain(block.text), above[-1][1] if above else None)))
            heading, role = (inline.plain(above[-1][0].text), above[-1][1]) if above else ("", "proposal")
            found.append(Passage(block, role, heading))
        return found

    @cached_property
    def sentences(self) -> list[Sentence]:
        """A question is one wherever it stands, and a quotation is somebody else's words."""
        found, within = list[Sentence](), 0
        for passage in (one for one in self.passages if one.block.kind not in ("heading", "code")):
            within = within if passage.is_nested else passage.block.line
            found += _sentences(passage, within)
        return found

    def points(self, role: Role) -> list[Sentence]:
        """Each item or paragraph that a section of that role states, with what is nested in it, less its questions."""
        stated = (one for one in self.sentences if one.role == role)
        points = []
        for within, parts in groupby(stated, lambda one: one.within):
            *first, last = (re.sub(r"^\[[ xX]\] ", "", one.text) for one in parts)
            text = " ".join([*(one if one[-1:] in ".:!;," else f"{one}." for one in first), last])
            if not text.endswith(":"):
                points.append(Sentence(text, within, role, within))
        return points

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1


def open_draft(store: Store, name: str) -> Draft:
    """A file on disk, or else a stored spec. Raises `Unreadable` for a file that is not text."""
    path = Path(name)
    if not path.is_file():
        if path.suffix and not name.startswith("specs/"):
            raise KbError(f"There is no file {name}.", "Name a Markdown file, or a spec that `kb spec list` shows.")
        return Draft.of(open_spec(store, name))
    try:
        return Draft(name, readable_text(read_up_to(path, MAX_DOCUMENT_BYTES)))
    except OSError as error:
        raise KbError(f"Cannot read {name}: {error.strerror}.") from error


def is_open(text: str) -> bool:
    return bool(_OPEN.search(text))


def failure(name: str, error: Unreadable) -> KbError:
    return KbError(f"{name}:{error.line}: {error.message}", "Mend that line, and run this again.")


def _role(heading: str, inherited: Role | None) -> Role:
    words = re.sub(r"^[\W\d]+|\W+$", "", heading).casefold()
    own = next((role for role, pattern in _HEADINGS if re.search(rf"\b(?:{pattern})\b", words)), None)
    if inherited in ("aside", "questions") or (inherited and own == "proposal" and "propos" not in words):
        return inherited
    return own or inherited or _OF_OTHER_LANGUAGES.get(role_of(words), "proposal")


def _sentences(passage: Passage, within: int) -> Iterator[Sentence]:
    text, position = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), passage.text), 0
    line, counted = passage.block.line, 0
    for sentence in sentences(" ".join(text.split())):
        opening = re.compile(r"\s+".join(map(re.escape, sentence.split()[:4]))).search(text, position)
        position = opening.start() if opening else position
        is_quoted = passage.block.aside and passage.role not in ("constraints", "acceptance")
        role: Role = "questions" if is_open(sentence) else "cited" if is_quoted else passage.role
        line, counted = line + text.count("\n", counted, position), position
        yield Sentence(sentence, line, role, within)
        position += len(sentence) // 2
