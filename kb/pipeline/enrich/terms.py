"""The standard concepts of the system's industry. Nobody on the team said these, so readers must ask for them."""

from typing import NamedTuple

from kb.agents.agent import fenced
from kb.agents.prompts.enrichment import GLOSSARIST, MOST_TERMS
from kb.base.errors import KbError
from kb.pipeline.derived import Derived
from kb.pipeline.enrich import industry
from kb.pipeline.enrich.survey import Harvest, Survey
from kb.records.page import BODY, as_prose
from kb.records.types import NO_PLACE
from kb.remotes.encyclopedia import Encyclopedia
from kb.sources.industries import INDUSTRIES
from kb.sources.stack import slug

_STAGE = "term"


class _Term(NamedTuple):
    title: str
    # A model's. One from kb's own list has none until it is looked up.
    definition: str = ""


def find_terms(survey: Survey, industries: Harvest, encyclopedia: Encyclopedia | None) -> Harvest:
    known = survey.entries(industry.STAGE)
    names = {key: record.header.title for key in known.keys() - industries.gone if (record := survey.record(key))}
    names |= {
        one.key: one.fields["title"] for one in industries.wanted if one.key not in known or survey.record(one.key)
    }
    fields = {key.partition(" ")[2]: name for key, name in sorted(names.items())}
    if encyclopedia and not fields:
        survey.notes.append("No industry is known, so there was nothing to look up.")
    harvest = Harvest()
    for key, entry in survey.entries(_STAGE).items():
        if key.split()[1] in fields:
            harvest.standing.add(key)
        elif survey.model_works or entry.source.path != NO_PLACE:
            harvest.gone.add(key)
    for field, name in fields.items():
        terms = _terms_of(survey, field, name)
        try:
            harvest.wanted += _pages(survey, field, terms, encyclopedia)
        except KbError as error:
            survey.lookup_failure = error.message
    return harvest


def _terms_of(survey: Survey, field: str, name: str) -> dict[str, _Term]:
    """By key: the new ones that a model names, and then those that kb lists."""
    entries = {key: entry for key, entry in survey.entries(_STAGE).items() if key.split()[1] == field}
    titles = (title for one in INDUSTRIES if slug(one.name) == field for title in one.concepts.split("; "))
    listed = {_key(field, title): _Term(title) for title in titles}
    named = [key for key, entry in entries.items() if key not in listed or entry.source.path == NO_PLACE]
    defined: dict[str, _Term] = {}
    # After a dismissal, a model might only say the same in another word.
    if survey.runtime and len(named) < MOST_TERMS and all(map(survey.record, entries)):
        [outcome] = survey.ask(GLOSSARIST, [fenced("industry", name)], "Naming concepts")
        for term in (term for output in outcome.outputs for term in output.terms[:MOST_TERMS]):
            key = _key(field, title := survey.worded(term.name, 80))
            if slug(title) and key not in entries and len(named) + len(defined) < MOST_TERMS:
                defined[key] = _Term(title, term.definition)
    return defined | {key: term for key, term in listed.items() if key not in defined}


def _pages(survey: Survey, field: str, terms: dict[str, _Term], encyclopedia: Encyclopedia | None) -> list[Derived]:
    """Raises KbError where a lookup fails."""
    pages, entries = [], survey.entries(_STAGE)
    for key, term in terms.items():
        article = encyclopedia.look_up(term.title) if encyclopedia and key not in entries else None
        if definition := as_prose(survey.worded(article.opening if article else term.definition, 600)):
            fields = {
                "title": term.title,
                "scope": "industry",
                "grounding": "external" if article else "model",
                "tags": [f"industry:{field}"],
                "sources": [{"path": article.url}] if article else [],
                BODY: definition,
            }
            pages.append(Derived(key, "term", fields))
    return pages


def _key(field: str, term: str) -> str:
    return f"{_STAGE} {field} {slug(term.partition(' (')[0]).replace('-', '').removesuffix('s')}"
