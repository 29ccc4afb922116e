"""What only the author can answer, asked in terms of this system."""

from collections.abc import Iterator

from kb.base.markdown import code
from kb.query.patterns import Role
from kb.query.system.graph import Link
from kb.spec.writing.architecture import consumers
from kb.spec.writing.markup import names
from kb.spec.writing.survey import Survey

_GENERAL: dict[Role | None, list[str]] = {
    "summary": ["What changes, and for whom, in three sentences?"],
    "context": ["Who needs this, and what do they do today without it?", "What is left out on purpose?"],
    "goals": ["What must be true when this is done?"],
    "non-goals": ["What might a reader expect here that is left out on purpose?"],
    "decision": ["What does this design decide that later work must follow, and why?"],
    "rationale": ["Why this design, and not the next best?"],
    "options": ["Which options were weighed, besides those already rejected?"],
    "alternatives": ["What else was weighed, besides the options already rejected, and why not that?"],
    "consequences": ["What becomes easier, and what harder?"],
    "risks": ["What could be lost, leaked or done twice, and how would the team notice?"],
    "rollout": ["How is it switched off again if it goes wrong?"],
    "testing": ["What can a user do afterwards that they cannot do now?"],
    "questions": ["What is still undecided, and who decides it?"],
}
_OF_EXISTING: dict[Role | None, list[str]] = {
    "context": ["What is this part of the system for, and who relies on it?"],
    "risks": ["What breaks most often, and what would surprise a new colleague?"],
}
_MOST_OF_A_KIND = 4


def questions_for(role: Role | None, survey: Survey) -> list[str]:
    if survey.request.existing:
        return _OF_EXISTING.get(role, ["What should a reader know here about the system as it stands?"])
    pointed = {"design": _design, "risks": _risks, "rollout": _rollout, "testing": _testing}.get(role or "")
    return [*(pointed(survey) if pointed else ()), *_GENERAL.get(role, ())] or ["What belongs here for this feature?"]


def _design(survey: Survey) -> Iterator[str]:
    for service in survey.services:
        start = next((one.symbol.name for one in survey.paths.signatures if one.service == service), None)
        yield f"What changes in {code(service)}{f', starting from {code(start)}' if start else ''}?"
    reached = {step.name for step in survey.paths.endpoints}
    for link in _among_them(survey):
        routes = names(route for route in link.edge.through if route in reached)
        yield f"Does {code(link.source.name)} need more from {code(link.target.name)}{routes and f' than {routes}'}?"
    stores = [link.target.name for link in survey.links_from(survey.services) if link.target.kind == "datastore"]
    if stores:
        yield f"What new state is there, and does it belong in {names(stores)}?"
    elif survey.services:
        yield "Where does any new state live, since the graph shows no datastore for these services?"
    else:
        yield "Which services change, and how?"
    if survey.precedents.binding:
        yield "Does the design keep to each decision that binds it, or must one be superseded first?"


def _risks(survey: Survey) -> Iterator[str]:
    for link in _among_them(survey):
        yield f"What does {code(link.source.name)} do if {code(link.target.name)} fails or times out half-way?"
    for link in consumers(survey)[:_MOST_OF_A_KIND]:
        yield f"Can {code(link.source.name)} read both the old and the new messages on {code(link.target.name)}?"


def _rollout(survey: Survey) -> Iterator[str]:
    if len(survey.services) > 1:
        yield f"In which order do {names(survey.services)} ship, so that old and new versions work together?"
    if callers := [link.source.name for link in survey.links_into(survey.services)]:
        yield f"Is any change needed in {names(callers)}, or do the present calls keep working?"


def _testing(survey: Survey) -> Iterator[str]:
    for root in survey.paths.flows[:2]:
        yield f"What must {code(root.name)} answer when it works, and when it is refused?"


def _among_them(survey: Survey) -> list[Link]:
    return [link for link in survey.links_from(survey.services) if link.target.name in survey.services][
        :_MOST_OF_A_KIND
    ]
