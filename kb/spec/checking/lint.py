"""Checks a design's form: its front matter, sections, tasks, citations and open questions."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from kb.base.errors import Unreadable
from kb.base.text import clipped
from kb.index.catalog import Catalog
from kb.query.patterns import Form, pattern_for
from kb.records.parsing import parse_record
from kb.records.types import Problem
from kb.sources.documents.forms.form import field_in
from kb.spec.checking.citations import Cited, cited_by, faulty_citations
from kb.spec.checking.draft import Draft, is_open, open_draft
from kb.spec.checking.finding import Finding, in_line_order
from kb.spec.document import KIND, all_specs
from kb.spec.task_block import find_block, in_order, placed_tasks
from kb.store.proposal import proposals
from kb.store.store import Store

# In a spec, the header and the branch's history say these.
_KEPT_BY_KB = ("status", "date", "deciders", "authors", "tags", "supersedes", "history")


def lint_all(catalog: Catalog, names: Sequence[str], pattern: str | None = None) -> dict[str, list[Finding]]:
    """By file. With no names, every spec. One that cannot be read has that as its finding."""
    store, found = catalog.store, dict[str, list[Finding]]()
    broken = _broken_specs(store)
    for name in names or [*(spec.id for spec in all_specs(store)), *broken]:
        keys = [key for key, problem in broken.items() if key.startswith(name) or problem.file == name]
        for problem in (broken[key] for key in keys):
            found[problem.file] = [_as_finding(Unreadable(problem.message, problem.line or 1), "front-matter")]
        try:
            if not keys:
                draft = open_draft(store, name)
                own = next(iter(draft.listed("pattern")), None) if _is_kbs(draft) else None
                found[draft.file] = lint(draft, catalog, pattern_for(catalog, pattern or own))
        except Unreadable as error:
            found[name] = [_as_finding(error, "unreadable")]
    return found


def lint(draft: Draft, catalog: Catalog, form: Form | None) -> list[Finding]:
    """Raises `Unreadable` if the front matter or the Markdown cannot be read at all."""
    found = [*_front_matter(draft, form), *_sections(draft, form), *_questions(draft)]
    cited = cited_by(draft)
    try:
        block = find_block(draft.text)
        placed = placed_tasks(block) if block else []
        cited += [Cited(key, lines["decisions"]) for task, lines in placed for key in task.decisions]
        in_order(placed)
        for task, lines in (one for one in placed if not one.task.acceptance):
            found.append(
                Finding(lines["id"], "tasks", f"The task {task.id} has no acceptance criteria.", "", "warning")
            )
    except Unreadable as error:
        found.append(_as_finding(error, "tasks"))
    return in_line_order([*found, *faulty_citations(cited, catalog)])


def _as_finding(error: Unreadable, check: str) -> Finding:
    message = error.message[0].upper() + error.message[1:]
    return Finding(error.line, check, message if message.endswith("?") else f"{message.rstrip('.')}.")


def _broken_specs(store: Store) -> dict[str, Problem]:
    snapshots = [store.snapshot(store.tip), *(proposal.proposed for proposal in proposals(store))]
    problems = ((key, problem) for one in snapshots for key, found in one.broken.items() for problem in found)
    return {key: problem for key, problem in problems if problem.file.startswith("specs/")}


def _front_matter(draft: Draft, form: Form | None) -> Iterator[Finding]:
    values = draft.header[0]
    if _is_kbs(draft):
        try:
            parse_record(draft.text.encode())
        except Unreadable as error:
            yield _as_finding(error, "front-matter")
    elif form:
        labels = [found["label"] for found in map(field_in, draft.body.split("\n")) if found]
        given = set(map(_folded, [*values, *labels, *(one.heading for one in draft.passages)]))
        for name in (name for name in form.fields if _folded(name) not in given):
            yield Finding(1, "front-matter", f"The field “{name}” is missing.", _as_in(form))


def _sections(draft: Draft, form: Form | None) -> Iterator[Finding]:
    blocks = [one.block for one in draft.passages]
    if not blocks:
        yield Finding(1, "section", "The document is empty.")
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        is_empty = following is None or (following.kind == "heading" and following.level <= block.level)
        if block.kind == "heading" and is_empty:
            yield Finding(block.line, "section", f"The section “{block.text}” is empty.", "", "warning")
    lines = {_folded(block.text): block.line for block in reversed(blocks) if block.kind == "heading"}
    if form is None:
        return
    line = 1
    for heading in form.headings:
        line = lines.get(_folded(heading.text), line)
        is_wanted = heading.usual and heading.level == 1 and not (_is_kbs(draft) and heading.role in _KEPT_BY_KB)
        if is_wanted and _folded(heading.text) not in lines:
            yield Finding(line, "section", f"The section “{heading.text}” is missing.", _as_in(form))


def _questions(draft: Draft) -> Iterator[Finding]:
    """One warning for each section. A question that its paragraph or item goes on to answer is not open."""
    last = {one.within: one for one in draft.sentences}
    open_ones = [one for one in last.values() if is_open(one.text) and not one.text.startswith(("[x]", "~~"))]
    headings = {one.block.line: one.heading for one in draft.passages}
    for _, (first, *others) in groupby(open_ones, lambda one: headings[one.within]):
        more = f" (and {len(others)} more in this section)" if others else ""
        yield Finding(first.line, "open-question", f"Still open: {clipped(first.text, 100)}{more}", "", "warning")


def _is_kbs(draft: Draft) -> bool:
    return draft.header[0].get("kind") == KIND


def _as_in(form: Form) -> str:
    return f"The team's documents in {form.folder} have it: `kb show {form.id}`."


def _folded(label: str) -> str:
    return re.sub(r"^[\W\d_]+|[\W_]", "", label.casefold())
