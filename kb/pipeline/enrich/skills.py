"""The skills that a model sees in the dependencies, above the level of one library."""

import re

from kb.agents.agent import fenced
from kb.agents.prompts.enrichment import MOST_SKILLS, PROFILER
from kb.pipeline.derived import Derived
from kb.pipeline.enrich.survey import Harvest, Survey, as_sources
from kb.records.page import BODY
from kb.sources import stack
from kb.sources.inventory import find_dependencies

_KEY = "skills"
_MOST_CITED = 4


def find_skills(survey: Survey) -> Harvest:
    record, is_known = survey.record(_KEY), _KEY in survey.entries(_KEY)
    if not survey.runtime or (is_known and not record):
        return Harvest()
    manifests = {one.name: one.manifest for one in reversed(find_dependencies(survey.code))}
    if survey.rests_on_the_unreadable(_KEY):
        return Harvest()
    # Another clone's model would word it anew, so it is asked again only when the page no longer holds.
    areas = sorted({f"area:{stack.slug(one.area)}" for name in manifests for one in stack.shown_by_package(name)})
    is_there = record and set(re.findall("`([^`\n]+)`", record.body)) <= manifests.keys()
    if record and is_there and survey.cited(_KEY) <= survey.files.keys() and set(areas) <= set(record.header.tags):
        return Harvest(standing={_KEY})
    if (skills := _skills(survey, manifests) if manifests else {}) is None:
        return Harvest()
    if not skills:
        return Harvest(gone={_KEY})
    fields = {
        "title": "Skills that the dependencies show",
        "scope": "technical",
        "grounding": "model",
        "tags": [*(f"skill:{stack.slug(name)}" for name in skills), *areas],
        "sources": as_sources(manifests[name] for cited in skills.values() for name in cited),
        BODY: "\n".join(f"- **{name}**: `{'`, `'.join(cited)}`" for name, cited in skills.items()),
    }
    return Harvest([Derived(_KEY, "profile", fields)])


def _skills(survey: Survey, manifests: dict[str, str]) -> dict[str, list[str]] | None:
    """Each with the dependencies that show it. None if the model failed."""
    # If they do not all fit, those that kb knows say the most.
    listing = "\n".join(sorted(manifests, key=lambda name: (not stack.shown_by_package(name), name)))
    fitting = f"{listing}\n"[: survey.letters_for(PROFILER)].rpartition("\n")[0]
    [outcome] = survey.ask(PROFILER, [fenced("packages", fitting)], "Naming skills")
    if outcome.failure:
        return None
    skills = {}
    for skill in outcome.outputs[0].skills[:MOST_SKILLS]:
        name = re.sub("[`*]", "", survey.worded(skill.name, 60))
        if stack.slug(name) and (cited := sorted(manifests.keys() & skill.dependencies)[:_MOST_CITED]):
            skills[stack.slug(name)] = name, cited
    return dict(sorted(skills.values()))
