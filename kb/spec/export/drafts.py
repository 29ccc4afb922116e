"""What a ticket and a page say."""

from collections.abc import Iterator

from kb.base.text import clipped, printable
from kb.records.tasks import Task
from kb.remotes.trackers.prose import Block, Run, bullets, heading, literal, paragraph, parse
from kb.remotes.trackers.protocol import Draft
from kb.spec.document import Spec, cited_in
from kb.spec.export.grounds import Grounds
from kb.spec.tasks.surroundings import rule_opening

# Trackers take 255 characters, and may count an emoji as two.
_TITLE_LETTERS = 250


def ticket_draft(task: Task, spec: Spec, spec_url: str | None, grounds: Grounds) -> Draft:
    title = _title(task.title) or task.id
    blocks = [*_full_title(task.title), *_unreviewed(spec), *parse(task.description)]
    # A rule goes with its decision.
    lapsed = tuple(map(rule_opening, grounds.lapsed_labels(task.decisions)))
    criteria = tuple(text for text in task.acceptance if not text.startswith(lapsed))
    for name, items in (("Acceptance criteria", criteria), ("Effects on other services", task.effects)):
        if items:
            blocks += [heading(name), bullets(map(parse, items))]
    for name, items in (
        ("Files", task.files),
        ("Signatures", task.signatures),
        ("Call paths", task.call_paths),
        ("Depends on", task.depends_on),
    ):
        if items:
            blocks += [heading(name), bullets([paragraph(literal(item))] for item in items)]
    cited = cited_in("\n".join([task.description, *task.acceptance, *task.effects]))
    blocks += grounds.sections([*task.decisions, *cited], "Decisions that bind it")
    blocks += [Block("rule"), paragraph(*_origin(task, spec, spec_url))]
    return Draft(task.id, title, blocks, tuple(dict.fromkeys(task.depends_on)))


def page_draft(spec: Spec, spec_url: str | None, grounds: Grounds) -> Draft:
    cited = [*spec.header.cites, *cited_in(spec.page.body)]
    blocks = [*_full_title(spec.header.title), *_unreviewed(spec)]
    if lapsed := grounds.not_binding(cited):
        names = [part for name in lapsed for part in (", ", literal(name))][1:]
        blocks.append(paragraph(Run("Not binding", ("strong",)), ", whatever the text below says: ", *names, "."))
    body = parse(spec.page.body)
    repeats_title = bool(body) and body[0].level == 1 and body[0].text == spec.header.title
    blocks += [*body[repeats_title:], Block("rule"), *grounds.sections(cited, "Cited, and still in force")]
    blocks.append(paragraph("This is a copy of the spec ", literal(spec.id, spec_url), "."))
    return Draft(spec.id, _title(spec.header.title) or spec.id, blocks)


def _origin(task: Task, spec: Spec, spec_url: str | None) -> Iterator[str | Run]:
    yield from ("Task ", literal(task.id), f" of the spec {spec.header.title} (", literal(spec.id, spec_url), ").")
    for name, value in (("Service", task.service), ("Track", task.track)):
        if value:
            yield from (f" {name}: ", literal(value), ".")


def _unreviewed(spec: Spec) -> list[Block]:
    return [] if spec.is_approved else [paragraph(Run("This version of the spec has not been reviewed.", ("strong",)))]


def _title(text: str) -> str:
    return printable(clipped(text, _TITLE_LETTERS if max(text) <= "\uffff" else _TITLE_LETTERS // 2))


def _full_title(text: str) -> list[Block]:
    line = printable(" ".join(text.split()))
    return [] if _title(text) == line else [paragraph(line)]
