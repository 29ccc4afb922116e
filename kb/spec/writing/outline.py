"""A spec's sections in order: the team's own headings, with the derived sections among them."""

from collections.abc import Callable
from typing import NamedTuple

from kb.base.markdown import plain
from kb.query.patterns import Heading, Role
from kb.records.tasks import TASKS
from kb.spec.document import CONSTRAINTS
from kb.spec.writing import architecture, decided
from kb.spec.writing.markup import bullets, names, paragraphs, quoted, titled
from kb.spec.writing.questions import questions_for
from kb.spec.writing.survey import REQUIREMENTS, Survey

_DESIGN = Heading("Proposed design", role="design")
_USUAL = (
    Heading("Context", role="context"),
    _DESIGN,
    Heading("Decisions", role="decision"),
    Heading("Risks", role="risks"),
    Heading("Rollout", role="rollout"),
    Heading("Acceptance criteria", role="testing"),
)
_OF_EXISTING = (Heading("Context", role="context"), Heading("Known weaknesses", role="risks"))
_OPENING: tuple[Role, ...] = ("summary", "context", "goals", "non-goals")
# No model can know these.
_PAPERWORK: tuple[Role, ...] = ("references", "history", "status", "date", "deciders", "authors", "tags", "supersedes")
_BEFORE_THE_DESIGN: dict[str, Callable[[Survey], str]] = {
    "## Current architecture": architecture.current_architecture,
    "## Call paths and signatures": architecture.call_paths,
    "## Decisions that bind it": decided.binding_decisions,
    "## Options already rejected": decided.rejected_options,
}
_IMPACT = "## Impact on other services"
_ASK_FOR_CONSTRAINTS = "- Which limits must the design keep to: dates, budgets, laws, or code that may not change?"


class Section(NamedTuple):
    heading: str
    text: str
    # Whether the text is questions, which a model may answer.
    is_open: bool = False


def opening(survey: Survey) -> str:
    """With the team's own fields, which are the author's to fill in."""
    labels = (label for label in (survey.form.fields if survey.form else ()) if label.casefold() not in ("id", "title"))
    concerns = "Describes {} as it stands." if survey.request.existing else "Concerns {}."
    return paragraphs(
        f"# {plain(survey.request.title)}",
        bullets(f"**{plain(label)}:** TBD" for label in labels),
        concerns.format(names(survey.services)) if survey.services else "",
    )


def outline(survey: Survey) -> list[Section]:
    request = survey.request
    given = [Section(REQUIREMENTS, quoted(request.prd))] if request.prd else []
    given += [] if request.existing else [Section(CONSTRAINTS, _ASK_FOR_CONSTRAINTS)]
    before = [*given, *(Section(heading, write(survey)) for heading, write in _BEFORE_THE_DESIGN.items())]
    after = [Section(_IMPACT, architecture.impact(survey))]
    taken = {TASKS.casefold(), *(section.heading.casefold() for section in (*before, *after))}
    own: dict[str, list[Heading]] = {}
    for group in _groups(survey):
        if (heading := f"## {' '.join(group[0].text.split())}").casefold() not in taken:
            own.setdefault(heading, group)
    roles = [group[0].role for group in own.values()]
    design = next((place for place, role in enumerate(roles) if role in ("design", "decision")), None)
    start = max((place + 1 for place, role in enumerate(roles[:design]) if role in _OPENING), default=0)
    end = start if design is None else design + 1
    asked = [_asked(heading, group, survey) for heading, group in own.items()]
    return [*asked[:start], *before, *asked[start:end], *after, *asked[end:]]


def _groups(survey: Survey) -> list[list[Heading]]:
    """Each heading with those inside it."""
    request, form = survey.request, survey.form
    if request.existing and not form:
        return [[heading] for heading in _OF_EXISTING]
    groups: list[list[Heading]] = []
    for heading in (form and form.headings) or _USUAL:
        if heading.level == 1 or not groups:
            groups.append([heading])
        elif heading.usual:
            groups[-1].append(heading)
    groups = [group for group in groups if group[0].usual]
    if request.existing or any(heading.role == "design" for group in groups for heading in group):
        return groups
    # A team that has no section for the design describes it under the decision.
    if group := next((group for group in groups if group[0].role == "decision"), None):
        group[0] = Heading(group[0].text, role="design")
        return groups
    return [*groups, [_DESIGN]]


def _asked(heading: str, group: list[Heading], survey: Survey) -> Section:
    top, *inner = group
    text = paragraphs(
        bullets(questions_for(top.role, survey)) if top.role or not inner else "",
        *(
            titled(one.text, bullets(questions_for(None if one.role == top.role else one.role, survey)))
            for one in inner
        ),
    )
    return Section(heading, text, is_open=top.role not in _PAPERWORK)
