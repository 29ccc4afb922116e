"""Reads the edges that a design states, in its prose and in its Mermaid diagrams."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from kb.spec.checking.reality import Mention, Reality

_VERB = re.compile(
    r"(?i)(?:(?P<no>never|cannot|no longer|\w+n['’]t|(?:must|will|shall|should|may|does|do) (?:not|never)) "
    r"|(?:will|would|shall|should|must|can|to|then|also|now|currently|already|today|only|directly|first) )*"
    r"(?:calls?|uses?|invokes?|quer(?:y|ies)|(?:talks?|writes?|connects?|publish(?:es)?|subscribes?)(?: directly)? to"
    r"|(?:reads?|consumes?)(?: directly)?(?: from)?|-+>|→)(?: directly)?(?: the)?(?: new| existing)?"
)
_AND = re.compile(r"(?:,|,? ?and|,? ?or)(?: the)?")
_NEW = re.compile(r"(?i)\b(?:new|proposed|planned)\b")
_DIAGRAM = re.compile(r"(?m)^[ \t]*(flowchart|graph|sequenceDiagram)\b")
_SHAPE = re.compile(
    r"\b(\w[\w-]{0,100}+)\s*+[\[({]{1,4}+[/\\]?(?:\"([^\"]{0,500})\"|([^\])}]{0,500}?))[/\\]?[\])}]+(:::\w+)?"
)
_ARROW = re.compile(
    r"\s{0,80}+((?:(?:--|==|-\.)\s[^>|]{0,200}?\s)?(?:-{2,20}|={2,20}|-?\.{1,20}-)>(?:\s*\|[^|]*\|)?)\s*"
)
_PARTICIPANT = re.compile(r"\s*(?:participant|actor)\s+(\S+)\s+as\s+(.+)")
# A dotted arrow in a sequence is a reply.
_MESSAGE = re.compile(r"\s*(\w[\w-]*?)\s*(?<!-)-(?:>>?|\))[+-]?\s*([\w-]+)\s*:(.*)")


class Stated(NamedTuple):
    source: Mention
    target: Mention
    # How many lines into its passage.
    offset: int = 0
    is_denied: bool = False
    is_new: bool = False

    def __str__(self) -> str:
        ends = (end.nodes[0].name if len(end.nodes) == 1 else end.name for end in (self.source, self.target))
        return " -> ".join(ends)


def edges_in_prose(text: str, reality: Reality) -> Iterator[Stated]:
    last = None
    for before, mention in pairwise(reality.mentions(text)):
        between = " ".join(re.sub(r"[`*]", "", text[before.end : mention.start]).split())
        # In "uses the cart's price", the cart is not what is used.
        is_whole = mention.is_marked or re.match(
            r"[`*]*(?:\s*(?:$|[^\w\s'’])| (?:and|or|to|for|\w+ly|over|on|with)\b)", text[mention.end :]
        )
        goes_on = _VERB.match(text[mention.end :].lstrip("`* "))
        if verb := _VERB.fullmatch(between):
            last = Stated(before, mention, is_denied=bool(verb["no"])) if is_whole else None
        else:
            last = last._replace(target=mention) if last and _AND.fullmatch(between) and not goes_on else None
        if last:
            yield last


def is_diagram(code: str) -> bool:
    return bool(_DIAGRAM.search(code))


def edges_in_diagram(code: str, reality: Reality) -> Iterator[Stated]:
    """Boxes that are no parts of the system, such as a person or a function, are passed over."""
    is_sequence = "sequenceDiagram" in code
    labels = {found[1]: f"{found[2] or found[3]} {found[4] or ''}" for found in _SHAPE.finditer(code)}
    if is_sequence:
        labels = {found[1]: found[2] for found in map(_PARTICIPANT.match, code.split("\n")) if found}

    def part(key: str) -> Mention | None:
        label = re.sub(r"#(\d{1,5});", lambda found: chr(int(found[1])), labels.get(key, key))
        name = re.split(r"\(|<br|:::", label)[0].strip()
        return next((one for one in reality.mentions(name) if one.name == name), None)

    for offset, line in enumerate(code.split("\n"), 1):
        for first, arrow, second in _messages(line) if is_sequence else _arrows(line):
            is_new = ".-" in arrow or bool(_NEW.search(f"{arrow} {labels.get(first)} {labels.get(second)}"))
            if (source := part(first)) and (target := part(second)):
                yield Stated(source, target, offset, is_new=is_new)


def _messages(line: str) -> Iterator[tuple[str, str, str]]:
    if found := _MESSAGE.match(line):
        yield found[1], found[3], found[2]


def _arrows(line: str) -> Iterator[tuple[str, str, str]]:
    for statement in _SHAPE.sub(r"\1", re.sub(r"#\d+;", "", line.partition("%%")[0])).split(";"):
        pieces = _ARROW.split(statement.strip())
        for left, arrow, right in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
            yield from (
                (one.strip(), arrow, other.strip()) for one, other in product(left.split("&"), right.split("&"))
            )
