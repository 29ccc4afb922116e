"""The line of business that a system serves, where its own names leave little doubt."""

from kb.agents.agent import fenced, share
from kb.agents.prompts.enrichment import CLASSIFIER
from kb.pipeline.derived import Derived
from kb.pipeline.enrich.survey import Harvest, Survey, as_sources
from kb.records.page import BODY
from kb.sources.chats.quotes import located
from kb.sources.codebase import FileReader
from kb.sources.documents.guards import readable_text
from kb.sources.documents.paths import is_front_page
from kb.sources.industries import signs_in
from kb.sources.stack import slug

STAGE = "industry"

_README = FileReader("opening-1", str, lambda path, data: readable_text(data)[:3000])
_FEWEST_IN_CODE = 3
_FEWEST_IN_ALL = 4
_LEAST_CONFIDENCE = 0.7
_MOST_CITED = 6
_MOST_NAMES = 150


def find_industry(survey: Survey) -> Harvest:
    names, entries = _names(survey), survey.entries(STAGE)
    readmes = survey.code.each(_README, (path for path in survey.files if "/" not in path and is_front_page(path)))
    found, harvest = _by_the_table(names, " ".join(readmes.values())), Harvest()
    for key, entry in entries.items():
        is_cited = survey.cited(key) <= survey.files.keys()
        if survey.rests_on_the_unreadable(key) or (entry.confidence is not None and not survey.model_works):
            continue
        stands = key == found.key if found else entry.confidence is not None
        (harvest.standing if stands and is_cited else harvest.gone).add(key)
    if found:
        harvest.wanted = [] if found.key in entries.keys() - harvest.gone else [found]
    # After a dismissal, a model would only say the same in another word.
    elif survey.runtime and all(key in harvest.gone and survey.record(key) for key in entries):
        if (pages := _by_the_model(survey, names, readmes)) is None:
            harvest.gone = {key for key in harvest.gone if entries[key].confidence is None}
        harvest.wanted = pages or []
    return harvest


def _names(survey: Survey) -> dict[str, str]:
    """Of services, tables and routes, each with a path that shows it."""
    nodes = [node for kind in ("service", "entity") for node in survey.nodes if node.kind == kind]
    routes = [(endpoint.route, endpoint.evidence) for node in survey.nodes for endpoint in node.endpoints]
    named = [*((node.short_name, node.evidence) for node in nodes), *routes]
    return {name: evidence[0].path for name, evidence in named if evidence}


def _by_the_table(names: dict[str, str], readme: str) -> Derived | None:
    in_code, in_prose = signs_in(names), signs_in([readme])
    scores = sorted(((len(signs | in_prose[one]), one) for one, signs in in_code.items()), reverse=True)
    (score, best), (runner_up, _) = scores[:2]
    if len(in_code[best]) < _FEWEST_IN_CODE or score < max(_FEWEST_IN_ALL, 2 * runner_up):
        return None
    return _page(best.name, {name: names[name] for name in in_code[best].values()})


def _by_the_model(survey: Survey, names: dict[str, str], readmes: dict[str, str]) -> list[Derived] | None:
    """None if it failed."""
    if not (names or readmes):
        return []
    half = survey.letters_for(CLASSIFIER) // 2
    text = "\n".join(list(names)[:_MOST_NAMES])[:half] + "\n\n" + "\n".join(readmes.values())[:half]
    [outcome] = survey.ask(CLASSIFIER, [fenced("system", text)], "Naming the industry")
    if outcome.failure:
        return None
    [answer], evidence = outcome.outputs, {}
    for cited in answer.evidence:
        if cited in names:
            evidence[cited] = names[cited]
        for path, readme in readmes.items():
            if words := located(cited, readme, 4):
                evidence.setdefault(survey.worded(words, 80).replace("`", ""), path)
    name, confidence = survey.worded(answer.industry, 40), round(share(answer.confidence), 2)
    is_sure = slug(name) not in ("", "none", "unknown") and confidence >= _LEAST_CONFIDENCE
    return [_page(name, evidence, confidence)] if is_sure and len(evidence) >= _FEWEST_IN_CODE else []


def _page(name: str, evidence: dict[str, str], confidence: float | None = None) -> Derived:
    cited = list(evidence.items())[:_MOST_CITED]
    fields = {
        "title": name[0].upper() + name[1:],
        "scope": "industry",
        "grounding": "structural" if confidence is None else "model",
        "tags": [f"industry:{slug(name)}"],
        "sources": as_sources(path for _, path in cited),
        BODY: "This is the system's line of business, going by its own words.",
        "## Evidence": "\n".join(f"- `{words}` in `{path}`" for words, path in cited),
    }
    return Derived(f"{STAGE} {slug(name)}", "industry", fields, confidence)
