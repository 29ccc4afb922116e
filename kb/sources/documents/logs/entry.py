"""What the layouts of a log have in common."""

from enum import IntEnum
from typing import NamedTuple

from kb.sources.documents.fields.prose import first_sentence
from kb.sources.documents.fields.titles import Title, parse_title
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.paths import extension, is_document


class Claim(IntEnum):
    """How plainly a file says that it is a log. The plainer, the less each entry has to show."""

    NONE = 0
    # Its name or title has the word in it, as in `auth-decisions.md`.
    HINTED = 1
    # It is the front page of a folder of decisions, and so most likely their index.
    FRONT_PAGE = 2
    NAMED = 3
    # It is named as a log, and does not speak of records that are kept elsewhere.
    SOLE = 4


class LogEntry(NamedTuple):
    title: Title
    blocks: list[Block]
    line: int
    # The line of whatever follows it, if anything does.
    next_line: int | None
    anchor: str = ""


def title_from_text(text: str, line: int) -> Title:
    """An entry without a heading is titled by its first sentence."""
    title = parse_title(text, line)
    return title._replace(text=first_sentence(title.text).rstrip(".:"))


def links_to_document(text: str) -> bool:
    targets = (link[2].partition("#")[0] for link in inline.LINK.finditer(text[: inline.MAX_CHARACTERS]))
    return any(is_document(target) or (target and "://" not in target and not extension(target)) for target in targets)


def line_at(blocks: list[Block], index: int) -> int | None:
    return blocks[index].line if index < len(blocks) else None
