"""Writes prose as Notion's blocks, cut to Notion's limits, and tells whether two blocks say the same."""

import json
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from kb.base.errors import KbError
from kb.remotes.trackers.prose import Block, Run, merged

Json = dict[str, Any]

_MOST_ITEMS = 100
_MOST_BLOCKS = 1000
_LONGEST_TEXT = 2000
# A request may have 500 kB. A block's own text and its children each get under half of that.
_MOST_BYTES = 200_000
_ANNOTATIONS = {"code": "code", "em": "italic", "s": "strikethrough", "strong": "bold"}
# Notion refuses a language that it does not know.
_LANGUAGES = {
    *("bash", "c", "c#", "c++", "css", "diff", "go", "graphql", "hcl", "html", "java", "javascript", "json", "kotlin"),
    *("markdown", "mermaid", "php", "protobuf", "python", "ruby", "rust", "shell", "sql", "swift", "toml"),
    *("typescript", "xml", "yaml"),
}
_ALIASES = {"sh": "shell", "py": "python", "js": "javascript", "ts": "typescript", "yml": "yaml", "csharp": "c#"}


def to_blocks(blocks: Iterable[Block], *, nested: bool = False) -> Iterator[Json]:
    """One request can nest only so far, so all that lies deeper than one level is put on that level."""
    for block in blocks:
        match block.kind:
            case "paragraph":
                yield from _texts("paragraph", block.runs)
            case "heading":
                yield from _texts(f"heading_{min(block.level, 3)}", block.runs)
            case "code":
                language = _ALIASES.get(block.language, block.language)
                yield from _texts("code", block.runs, language=language if language in _LANGUAGES else "plain text")
            case "rule":
                yield _block("divider")
            case "bullets" | "numbers":
                name = "bulleted_list_item" if block.kind == "bullets" else "numbered_list_item"
                for item in block.children:
                    yield from _holder(name, item, nested)
            case "quote":
                yield from _holder("quote", block, nested)
            case "table" if not nested:
                yield from _tables(block)
            case _:
                yield from to_blocks(block.children, nested=True)


def batches(items: Iterable[Json]) -> Iterator[list[Json]]:
    """As many as go into one list of one request."""
    batch: list[Json] = []
    size = blocks = 0
    for item in items:
        own_size, own_blocks = _size(item), 1 + len(children_of(item))
        if batch and (len(batch) == _MOST_ITEMS or size + own_size > _MOST_BYTES or blocks + own_blocks > _MOST_BLOCKS):
            yield batch
            batch, size, blocks = [], 0, 0
        batch.append(item)
        size, blocks = size + own_size, blocks + own_blocks
    if batch:
        yield batch


def rich_text(runs: Iterable[Run]) -> Iterator[Json]:
    for run in runs:
        # Notion counts as JavaScript does, where an emoji is two characters.
        step = _LONGEST_TEXT if max(run.text, default="") <= "\uffff" else _LONGEST_TEXT // 2
        link = {"link": {"url": run.url}} if run.url else {}
        marks = {"annotations": {_ANNOTATIONS[mark]: True for mark in run.marks}} if run.marks else {}
        for start in range(0, len(run.text), step):
            yield {"type": "text", "text": {"content": run.text[start : start + step], **link}, **marks}


def children_of(block: Json) -> list[Json]:
    children: list[Json] = block.get(block["type"], {}).get("children", [])
    return children


def runs_of(pieces: Iterable[Json]) -> tuple[Run, ...]:
    def run(piece: Json) -> Run:
        text, annotations = piece.get("text") or {"content": piece.get("plain_text", "")}, piece.get("annotations", {})
        url = unquote((text.get("link") or {}).get("url", "")).rstrip("/")
        return Run(text["content"], tuple(mark for mark, name in _ANNOTATIONS.items() if annotations.get(name)), url)

    return merged(map(run, pieces))


def gist(block: Json) -> tuple[object, ...]:
    """The same for a block as it is sent and as Notion gives it back."""
    content = block.get(block["type"], {})
    texts = tuple(map(runs_of, content.get("cells", [content.get("rich_text", [])])))
    return block["type"], content.get("language"), texts, tuple(map(gist, children_of(block)))


def _block(name: str, **content: Any) -> Json:
    return {"type": name, name: content}


def _texts(name: str, runs: Iterable[Run], **content: Any) -> list[Json]:
    return [_block(name, rich_text=pieces, **content) for pieces in list(batches(rich_text(runs))) or [[]]]


def _holder(name: str, block: Block, nested: bool) -> Iterator[Json]:
    opens_with_text = bool(block.children) and block.children[0].kind == "paragraph"
    own = _texts(name, block.children[0].runs if opens_with_text else ())
    inner = list(to_blocks(block.children[opens_with_text:], nested=True))
    if inner and not nested:
        own[-1][name]["children"] = held = next(batches(inner))
        inner = inner[len(held) :]
    yield from own + inner


def _tables(table: Block) -> Iterator[Json]:
    rows = [_block("table_row", cells=[list(rich_text(cell.runs)) for cell in row.children]) for row in table.children]
    for number, row in enumerate(rows, 1):
        cells = row["table_row"]["cells"]
        if _size(row) > _MOST_BYTES or max(map(len, [cells, *cells])) > _MOST_ITEMS:
            raise KbError(f"Row {number} of the table `{table.children[0].children[0].text}` is too long for Notion.")
    for index, batch in enumerate(batches(rows)):
        yield _block("table", table_width=len(table.children[0].children), has_column_header=not index, children=batch)


def _size(item: Json) -> int:
    return len(json.dumps(item))
