"""Draws one pending change beside its source."""

import difflib
from collections.abc import Sequence

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from kb.base.errors import Unreadable
from kb.base.text import decode_text, printable
from kb.cli.describing import quoted
from kb.index.catalog import Catalog
from kb.records.page import is_section
from kb.records.types import NO_PLACE
from kb.sources.documents import Excerpt
from kb.store.changes import Change
from kb.store.snapshot import Snapshot

_SIDE_BY_SIDE_COLUMNS = 110
_LINES_FOR_THE_PROMPT = 6
_LINES_FOR_A_DOUBT = 4
_FEWEST_SOURCE_LINES = 8
_USUAL = (("kind", "decision"), ("scope", "technical"), ("grounding", "stated"))
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def draw(console: Console, catalog: Catalog, change: Change, position: str, doubts: Sequence[str] = ()) -> None:
    console.rule(Text(printable(f"{position} · {change.action} · {change.title}"), style="bold"), align="left")
    remarks = [change.detail.strip(" ()"), *map(str, change.proposed.broken.get(change.id, ())), *doubts]
    for remark in filter(None, remarks):
        console.print(Text(printable(remark), style="yellow"))
    record = Panel(_record_text(change), title=Text(printable(change.id)), title_align="left")
    wide = console.width >= _SIDE_BY_SIDE_COLUMNS
    width = console.width // 2 if wide else console.width
    record_height = len(console.render_lines(record, console.options.update_width(width)))
    room = console.height - _LINES_FOR_THE_PROMPT - _LINES_FOR_A_DOUBT * len(doubts) - (0 if wide else record_height)
    source = _source_panel(console, catalog, change, width, max(room, _FEWEST_SOURCE_LINES))
    console.print(_side_by_side(record, source) if wide else Group(source, record))


def source_of(catalog: Catalog, change: Change) -> Excerpt:
    if change.source and (quotes := change.quotes_to_show or [change.source] * change.source.is_chat):
        return Excerpt("\n\n".join(map(quoted, quotes)))
    if change.source and change.source.path == NO_PLACE:
        return Excerpt("It cites no file.")
    if change.source and not change.source.is_file:
        return Excerpt("\n\n".join(filter(None, [change.source.path, change.source.quote])))
    try:
        excerpt = catalog.excerpt(change.source) if change.source else Excerpt("A person wrote this record.")
    except Unreadable as error:
        return Excerpt(f"The source cannot be read: {error.message}.")
    return excerpt or Excerpt("The source is gone.")


def _record_text(change: Change) -> Text:
    before, after = _record_lines(change.reviewed, change.id), _record_lines(change.proposed, change.id)
    if not (before and after) or before == after:
        return Text("\n".join(after or before) or "There is no record to show.", style="" if after else "red")
    diff = list(difflib.unified_diff(before, after, lineterm="", n=3))[2:]
    return Text("\n").join(Text(line, style=_DIFF_STYLES.get(line[:1], "")) for line in diff)


def _record_lines(snapshot: Snapshot, record_id: str) -> list[str]:
    """All that a reviewer has to judge, with each key on one line, so that it fits beside its source."""
    file = snapshot.unit(record_id).record
    if file is None or not snapshot.can_read(record_id):
        return []
    if record_id in snapshot.nodes:
        return printable(decode_text(snapshot.shelf.read(file.blob))).splitlines()
    page = snapshot.shelf.page(file)
    header = {key: value for key, value in page.values.items() if not is_section(key) and key != "id"}
    header["sources"] = [source.place for source in snapshot.records[record_id].header.sources]
    lines = [f"{key}: {_in_one_line(value)}" for key, value in header.items() if value and (key, value) not in _USUAL]
    return printable("\n".join([*lines, "", page.body])).splitlines()


def _in_one_line(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _source_panel(console: Console, catalog: Catalog, change: Change, width: int, height: int) -> Panel:
    written = printable(source_of(catalog, change).text).strip().splitlines()
    lines = Text("\n".join(written[: height + 1])).wrap(console, width - 4)
    return Panel(
        Text("\n").join(lines[:height]),
        title=Text(printable(change.source.place) if change.source else "source"),
        subtitle="v shows all of it" if len(lines) > height else None,
        title_align="left",
        border_style="dim",
    )


def _side_by_side(left: RenderableType, right: RenderableType) -> Table:
    grid = Table.grid(expand=True)
    grid.add_column(ratio=1)
    grid.add_column(ratio=1)
    grid.add_row(left, right)
    return grid
