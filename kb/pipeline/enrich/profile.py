"""The technical profile: the languages and technologies in use."""

from collections import Counter, defaultdict
from typing import NamedTuple

from kb.pipeline.derived import Derived
from kb.pipeline.enrich.survey import Harvest, Survey, as_sources
from kb.records.page import BODY
from kb.sources import stack
from kb.sources.inventory import find_dependencies
from kb.sources.ownership import is_test

_KEY = "profile"
# A language counts from this share of the files, or as the main one of a service.
_LEAST_SHARE = 0.05


class Sign(NamedTuple):
    path: str
    # The package or the node. Empty where the file itself is the sign.
    name: str = ""

    @property
    def citation(self) -> str:
        return f"`{self.name}` in `{self.path}`" if self.name else f"`{self.path}`"


def find_profile(survey: Survey) -> Harvest:
    languages, signs = _languages(survey), _signs(survey)
    if survey.rests_on_the_unreadable(_KEY):
        return Harvest()
    if not (languages or signs):
        return Harvest(gone={_KEY})
    # The sign that was cited stays while it is there, so that another one causes no diff.
    cited = survey.cited(_KEY)
    best = {
        named: min(found, key=lambda sign: (sign.path not in cited, sign.path.count("/"), sign))
        for named, found in sorted(signs.items(), key=lambda item: (item[0].area, item[0].name.lower()))
    }
    tags = [
        *(f"language:{stack.slug(name)}" for name in languages),
        *sorted(f"technology:{stack.slug(named.name)}" for named in best),
        *sorted({f"area:{stack.slug(named.area)}" for named in best}),
    ]
    lines = (f"- {named.area}: **{named.name}** ({sign.citation})" for named, sign in best.items())
    fields = {
        "title": "Technical profile",
        "scope": "technical",
        "grounding": "structural",
        "tags": tags,
        "sources": as_sources(sign.path for sign in best.values()),
        BODY: f"Written in {', '.join(languages)}." if languages else "",
        "## Technologies": "\n".join(lines),
    }
    return Harvest([Derived(_KEY, "profile", fields)])


def _languages(survey: Survey) -> list[str]:
    """In the alphabet's order, since any other would change with their shares."""
    files = {path: name for path in survey.files if not is_test(path) and (name := stack.language_named(path))}
    found = {name for name, count in Counter(files.values()).items() if count >= _LEAST_SHARE * len(files)}
    for folder in (node.folder for node in survey.nodes if node.kind == "service" and node.folder):
        inside = Counter(name for path, name in files.items() if path.startswith(f"{folder}/"))
        found.update(name for name, _ in inside.most_common(1))
    return sorted(found)


def _signs(survey: Survey) -> dict[stack.Named, list[Sign]]:
    signs = defaultdict(list)
    for dependency in find_dependencies(survey.code):
        for named in stack.shown_by_package(dependency.name):
            signs[named].append(Sign(dependency.manifest, dependency.name))
    for node in survey.nodes:
        if store := stack.shown_by_node(node.technology):
            signs[store] += [Sign(evidence.path, node.name) for evidence in node.evidence]
    for path in survey.files:
        if (tool := stack.shown_by_file(path)) and not is_test(path):
            signs[tool].append(Sign(path))
    return {named: found for named, found in signs.items() if found}
