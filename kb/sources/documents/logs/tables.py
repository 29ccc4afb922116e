"""A log with a table row for each decision."""

from collections.abc import Iterator

from kb.sources.documents.fields.prose import sentences
from kb.sources.documents.fields.titles import parse_title
from kb.sources.documents.labels import runs
from kb.sources.documents.languages import role_of, says_nothing
from kb.sources.documents.languages.language import Role
from kb.sources.documents.logs.entry import Claim, LogEntry, links_to_document, title_from_text
from kb.sources.documents.markup.blocks import Block

_REASONS: set[Role] = {"rationale", "motivation", "context"}


def entries(blocks: list[Block], claim: Claim) -> list[LogEntry]:
    if claim < Claim.FRONT_PAGE:
        return []
    return [entry for rows in runs(blocks) if rows[0].kind == "row" for entry in _rows(rows[0], rows[1:], claim)]


def _rows(header: Block, rows: list[Block], claim: Claim) -> Iterator[LogEntry]:
    roles: list[Role | None] = ["number" if cell.strip("* ") == "#" else role_of(cell) for cell in header.cells]
    naming = next((roles.index(role) for role in ("title", "decision") if role in roles), None)
    # An index only names its records, or links to them.
    explains = not _REASONS.isdisjoint(roles) or ("decision" in roles and claim >= Claim.NAMED)
    linked = sum(any(map(links_to_document, row.cells[:2])) for row in rows)
    if naming is None or not explains or 2 * linked > len(rows):
        return
    for row in rows:
        if len(row.cells) != len(roles):
            continue
        title = title_from_text(row.cells[naming], row.line)
        if "number" in roles:
            numbered = parse_title(row.cells[roles.index("number")], row.line)
            title = title._replace(series=numbered.series, number=numbered.number)
        cells = _with_statement(list(row.cells), roles)
        fields = [Block("field", row.line, cell, label=name) for name, cell in zip(header.cells, cells, strict=True)]
        yield LogEntry(title, fields, row.line, row.line + 1)


def _with_statement(cells: list[str], roles: list[Role | None]) -> list[str]:
    """Where the decision's cell is only a title, the notes beside it open with what was decided."""
    if "title" in roles or "notes" not in roles or not _REASONS.isdisjoint(roles):
        return cells
    decision, notes = roles.index("decision"), roles.index("notes")
    if len(sentences(cells[decision])) == 1 and not says_nothing(cells[notes]):
        statement, *rest = sentences(cells[notes])
        cells[decision], cells[notes] = f"{cells[decision].rstrip('.')}. {statement}", " ".join(rest)
    return cells
