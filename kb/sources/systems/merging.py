"""Recognises one component in the workloads of several kinds of deployment, under whichever names it has there."""

import re
from collections import Counter, defaultdict

from kb.sources.systems.component import Component
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.names import image_name, letters, stem
from kb.sources.systems.settings import UNKNOWN
from kb.sources.systems.technologies import technology_of_image

# These run once, or only carry another service's traffic.
_HELPER = re.compile(
    r"(?:^|[-_])(?:init|setup|prestart|migrat(?:e|or|ions?)|seed(?:er)?|schema|tests?|e2e|playwright|cypress|dapr)$"
)
Placed = tuple[Workload, str | None]


def merge_workloads(deployments: list[list[Placed]]) -> list[Component]:
    """Each workload comes with its folder."""
    roster = _Roster()
    for deployment in deployments:
        roster.add([(workload, folder) for workload, folder in deployment if _is_component(workload)])
    return roster.components


def _is_component(workload: Workload) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*", workload.name)) and not _HELPER.search(workload.name)


def _make(workload: Workload, folder: str | None) -> str:
    """What it is made from."""
    technology = technology_of_image(workload.image) or technology_of_image(workload.name)
    return technology.name if technology else f"{folder}/" if folder else image_name(workload.image)


class _Roster:
    def __init__(self) -> None:
        self.components: list[Component] = []
        self._named: dict[str, Component] = {}
        self._made_from: dict[str, list[Component]] = defaultdict(list)

    def add(self, deployment: list[Placed]) -> None:
        self._named = {letters(alias): each for each in self.components for alias in each.aliases} | self._named
        # What one deployment runs side by side stays apart.
        taken = {self._named.get(letters(workload.name)) for workload, _ in deployment}
        makes = Counter(_make(*placed) for placed in deployment)
        for workload, folder in deployment:
            make = _make(workload, folder)
            component = self._named.get(letters(workload.name)) or self._twin(workload, make, makes[make] == 1, taken)
            if component is None:
                component = self._named[letters(workload.name)] = Component(workload.name, [])
                self.components.append(component)
                self._made_from[make].append(component)
            taken.add(component)
            component.folder = component.folder or folder
            component.workloads.append(workload)
            component.evidence += workload.evidence
            component.ports.update(workload.ports)
            component.aliases.update(name for name in (workload.name, *workload.aliases) if UNKNOWN not in name)

    def _twin(self, workload: Workload, make: str, is_alone: bool, taken: set[Component | None]) -> Component | None:
        alike = self._made_from[make] if make else []
        name = letters(workload.name)
        candidates = [
            *(self._named.get(letters(alias)) for alias in workload.aliases),
            *(each for each in alike if name.endswith(letters(each.name)) or (is_alone and len(alike) == 1)),
        ]
        renamed = (each for each in alike if make.endswith("/") and stem(each.name) == stem(workload.name))
        return next((each for each in candidates if each and each not in taken), None) or next(renamed, None)
