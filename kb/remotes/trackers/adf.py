"""Writes prose in the Atlassian Document Format."""

from collections.abc import Iterable, Iterator
from typing import Any

from kb.remotes.trackers.prose import Block, Run

Node = dict[str, Any]

_MARKS = {"strong": "strong", "em": "em", "s": "strike", "code": "code"}


def to_adf(blocks: Iterable[Block]) -> Node:
    return {"type": "doc", "version": 1, "content": list(_nodes(blocks))}


def _nodes(blocks: Iterable[Block], *, nested: bool = False) -> Iterator[Node]:
    """A list or a quote may hold only paragraphs, code and lists, so inside one all else is made those."""
    for block in blocks:
        match block.kind:
            case "heading" if not nested:
                yield _node("heading", map(_text, block.runs)) | {"attrs": {"level": block.level}}
            case "code":
                attributes = {"attrs": {"language": block.language}} if block.language else {}
                yield _node("codeBlock", map(_text, block.runs)) | attributes
            case "rule" if not nested:
                yield {"type": "rule"}
            case "bullets" | "numbers":
                name = "bulletList" if block.kind == "bullets" else "orderedList"
                yield _node(name, (_holder("listItem", item) for item in block.children))
            case "quote" if not nested:
                yield _holder("blockquote", block)
            case "table" if not nested:
                rows = enumerate(block.children)
                yield _node("table", (_row("tableCell" if index else "tableHeader", row) for index, row in rows))
            case "quote" | "table" | "row":
                yield from _nodes(block.children, nested=True)
            case _:
                yield _node("paragraph", map(_text, block.runs))


def _holder(name: str, block: Block) -> Node:
    content = list(_nodes(block.children, nested=True))
    opens_with_text = content and content[0]["type"] in ("paragraph", "codeBlock")
    return _node(name, content if opens_with_text else [_node("paragraph", []), *content])


def _row(cell_type: str, row: Block) -> Node:
    return _node("tableRow", (_node(cell_type, _nodes([cell])) for cell in row.children))


def _node(name: str, content: Iterable[Node]) -> Node:
    return {"type": name, "content": list(content)}


def _text(run: Run) -> Node:
    marks: list[Node] = [{"type": _MARKS[mark]} for mark in run.marks]
    if run.url:
        marks.append({"type": "link", "attrs": {"href": run.url}})
    return {"type": "text", "text": run.text} | ({"marks": marks} if marks else {})
