"""Gathers the fields of one decision."""

from kb.sources.documents.fields import mentions
from kb.sources.documents.fields.dates import decision_date
from kb.sources.documents.fields.passages import decision_passage, reason_passage
from kb.sources.documents.fields.prose import MAX_PASSAGE
from kb.sources.documents.fields.references import replacements
from kb.sources.documents.fields.statuses import TURNED_DOWN, stated_status, status_in
from kb.sources.documents.fields.titles import Title
from kb.sources.documents.options.choice import weigh_options
from kb.sources.documents.options.rejections import rejection_lines
from kb.sources.documents.outline import Outline
from kb.sources.documents.reading import Entry

# The decision, its reason and the rejected options together, so that a record stays well under a screen.
_MAX_BODY = 1300


def describe(title: Title, outline: Outline, anchor: str = "") -> Entry:
    status, status_warnings = stated_status(outline)
    if status == "unknown" and not status_warnings:
        status = status_in(title.remark) or status
    successors = replacements(outline, "superseded_by", title.number)
    if status == "unknown" and any(each.target or each.series for each in successors):
        status, status_warnings = "superseded", []
    date, date_warnings = decision_date(outline, title.date)
    # A terse entry states its decision in its title.
    decision = decision_passage(outline) or title.text
    choice = weigh_options(outline, title.text, decision)
    if choice.unnamed:
        decision = f"{choice.unnamed}\n\n{decision_passage(outline, MAX_PASSAGE - len(choice.unnamed) - 2)}"
    why = reason_passage(outline, status, decision)
    # What a failed proposal argued against may be just what the team went on to do.
    rejected = () if status in TURNED_DOWN else choice.rejected
    return Entry(
        title=title.text,
        anchor=anchor,
        series=title.series,
        number=title.number,
        status=status,
        date=date,
        decision=decision,
        why=why,
        rejected=rejection_lines(rejected, outline, _MAX_BODY - len(decision) - len(why)),
        deciders=mentions.deciders(outline),
        tags=mentions.tags(outline),
        named_paths=mentions.named_paths(outline),
        supersedes=replacements(outline, "supersedes", title.number),
        superseded_by=successors,
        warnings=(*status_warnings, *date_warnings),
    )
