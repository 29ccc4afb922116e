"""The form that every markup is read into: a flat list of blocks whose text is inline Markdown."""

from dataclasses import dataclass
from typing import Literal

from kb.base.errors import Unreadable
from kb.base.limits import MAX_NESTING

BlockKind = Literal["heading", "paragraph", "item", "row", "code", "field"]


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    line: int
    text: str = ""
    # A heading's rank, or how many lists a block is inside. A table's first row has 0, and its others 1.
    level: int = 0
    # The name of a field, or the known words before the colon that opens a paragraph or item.
    label: str = ""
    cells: tuple[str, ...] = ()
    # A quotation or an admonition.
    aside: bool = False


def check_nesting(depth: int, line: int) -> None:
    if depth > MAX_NESTING:
        raise too_deep(line)


def too_deep(line: int) -> Unreadable:
    return Unreadable(f"the document nests more than {MAX_NESTING} levels deep", line)
