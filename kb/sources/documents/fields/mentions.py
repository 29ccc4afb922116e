"""The people, tags and paths that a decision names."""

import re
from collections.abc import Iterator

from kb.sources.documents.languages import says_nothing
from kb.sources.documents.languages.language import Role
from kb.sources.documents.markup import inline
from kb.sources.documents.outline import Outline

_MAX_VALUES = 20
_MAX_PATHS = 60
_NOT_A_NAME = re.compile(r"<[^<>]*>|\([^()]*\)|[\w.+-]{1,64}@[\w-]+\.[\w.]+")
_ADDRESS = re.compile(r"https?://\S+")
_PATH = re.compile(r"(?<![\w./@*-])[\w./@*-]{3,200}(?![\w./@*-])")
_FILE_NAME = re.compile(r".*[^\W\d].*\.[a-z]\w{0,9}|[A-Z]\w+file")


def deciders(outline: Outline) -> tuple[str, ...]:
    return _values(outline, "deciders")


def tags(outline: Outline) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tag.lstrip("#").lower() for tag in _values(outline, "tags")))


def named_paths(outline: Outline) -> tuple[str, ...]:
    """What looks like a path in the prose, from the decision's own section first. Few will prove to exist."""
    decided = [block for section in outline.find("decision")[:3] for block in section.blocks]
    blocks = (block for block in [*decided, *outline.blocks] if block.kind != "code")
    paths = (path for block in blocks for text in (block.text, *block.cells) for path in _paths_in(text))
    return tuple(dict.fromkeys(paths))[:_MAX_PATHS]


def _values(outline: Outline, role: Role) -> tuple[str, ...]:
    blocks = [block for section in outline.fields(role)[:1] for block in section.own_blocks[:_MAX_VALUES]]
    lines = [_NOT_A_NAME.sub("", inline.plain(line)) for block in blocks for line in inline.lines(block.text)]
    values = (value.strip(" .[]\"'") for line in lines for value in re.split(r"[,;]| and | & | (?=[@#])", line))
    real = (value for value in values if not says_nothing(value) and len(value.split()) <= 5 and "{" not in value)
    return tuple(dict.fromkeys(value[:80] for value in real))[:_MAX_VALUES]


def _paths_in(text: str) -> Iterator[str]:
    text = _ADDRESS.sub("", text)
    for match in _PATH.finditer(text):
        path = match[0].rstrip(".")
        quoted = text[match.start() - 1 : match.start()] in ("`", "(")
        if "/" in path.strip("/") or (quoted and ("/" in path or _FILE_NAME.fullmatch(path))):
            yield path
