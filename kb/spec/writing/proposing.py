"""Puts a generated spec on its own proposal, keeping whatever people did to it."""

from typing import NamedTuple

from kb.agents.runtime import Runtime
from kb.pipeline.derived import Derived, derive
from kb.records.fields import Fields
from kb.records.page import BODY
from kb.records.tasks import TASKS
from kb.spec.document import DRAFTED, Spec, cited_in, spec_in, topic_of
from kb.spec.writing.drafting import draft, prompt_for, unsound_citations
from kb.spec.writing.outline import opening, outline
from kb.spec.writing.survey import CHOSEN_BY, PATTERN, REQUIREMENTS, Survey
from kb.store.proposal import Proposal
from kb.store.store import Store
from kb.store.transaction import Writer


class Written(NamedTuple):
    spec: Spec
    is_changed: bool
    # The headings of the sections that are still questions, that a model drafted, and that are a person's.
    open: list[str]
    drafted: list[str]
    kept: list[str]


def write_spec(survey: Survey, runtime: Runtime | None, tokens: int, *, dry_run: bool = False) -> Written:
    sections, earlier, spec_id = outline(survey), survey.earlier, survey.request.id
    before = earlier.sections if earlier else {}
    drafts = draft(survey, prompt_for(survey, sections, tokens, runtime), runtime) if runtime else {}
    # An earlier draft stays until there is a new one, unless it rests on what no longer holds.
    for heading, text in before.items():
        if text.startswith(DRAFTED) and heading not in (*drafts, *survey.edited):
            if unsound := unsound_citations(survey, text):
                survey.notes.append(f"The draft of “{heading[3:]}” went, as {', '.join(unsound)} no longer holds.")
            else:
                drafts[heading] = text
    texts = {one.heading: drafts.get(one.heading, one.text) for one in sections}
    kept = {heading: before[heading] for heading in survey.edited if heading in before}
    for heading, text in kept.items():
        if unsound := unsound_citations(survey, text):
            survey.notes.append(f"“{heading[3:]}” was edited, so it is kept, but no current record is {unsound[0]}.")
    cites = (key for text in (texts | kept).values() for key in cited_in(text))
    fields: Fields = {
        "title": survey.request.title,
        "tags": ["existing"] * survey.request.existing,
        "services": survey.services,
        "cites": sorted({key for key in cites if key in survey.catalog.headers}),
        CHOSEN_BY: "author" if survey.request.services else None,
        PATTERN: survey.form and survey.form.id,
        BODY: opening(survey),
        **texts,
    }
    # The last three are read back from the spec. Were a person's value taken for kb's, a later run would replace it.
    settled = (TASKS, *(name for name in survey.edited if name in ("services", PATTERN, REQUIREMENTS)))
    wanted = Derived(spec_id, "spec", fields, settled=settled, id=spec_id)

    def propose(store: Store) -> Spec:
        proposal = Proposal(store, topic_of(spec_id))
        proposal.require_agreement()
        proposal.amend(derive(proposal, [wanted], lambda entry: False))
        spec = spec_in(store, proposal.proposed, spec_id)
        if not dry_run:
            proposal.save()
        return spec

    repository = survey.catalog.store.repository
    spec = propose(Store(repository, dry=True)) if dry_run else Writer(repository).run(propose)
    return Written(
        spec,
        is_changed=not earlier or earlier.text != spec.text,
        open=[one.heading for one in sections if one.is_open and spec.sections.get(one.heading) == one.text],
        drafted=[heading for heading, text in spec.sections.items() if text.startswith(DRAFTED)],
        kept=list(kept),
    )
