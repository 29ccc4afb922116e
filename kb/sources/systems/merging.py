"""Recognises one component in the workloads of several kinds of deployment, under whichever names it has there."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from kb.sources.names import image_name, letters, stem
from kb.sources.paths import upwards
from kb.sources.systems.component import Component
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.hosts import only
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
        roster.add([(_without_flavour(each), folder) for each, folder in deployment if _is_component(each)])
    return roster.components


def _is_component(workload: Workload) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*", workload.name)) and not _HELPER.search(workload.name)


def _without_flavour(workload: Workload) -> Workload:
    """`orders-native`, which runs the image `orders:native`, is `orders`."""
    name, _, flavour = workload.name.rpartition("-")
    tag = workload.image.rpartition("/")[2].partition(":")[2]
    if name == image_name(workload.image) and flavour in tag.split("-") and not technology_of_image(workload.image):
        return replace(workload, name=name, aliases=[workload.name, *workload.aliases])
    return workload


def _runs_alone(workload: Workload, folder: str | None, deployment: list[Placed]) -> bool:
    """It comes from a file that a service keeps in its own folder, to be run without the rest of the system."""
    files = {each.path for each in workload.evidence}
    if folder in (None, ".") or not workload.context or not all(folder in upwards(path) for path in files):
        return False
    siblings = (other for other, at in deployment if at == folder and other is not workload)
    return all(files.isdisjoint(each.path for each in other.evidence) for other in siblings)


def _origin(workload: Workload, folder: str | None) -> str:
    """What it is made from: a technology, a folder, or else an image."""
    technology = technology_of_image(workload.image) or technology_of_image(workload.name)
    if technology:
        return technology.name
    return f"{folder}/" if folder else image_name(workload.image)


class _Roster:
    def __init__(self) -> None:
        self.components: list[Component] = []
        self._named: dict[str, Component] = {}
        self._made_from: dict[str, list[Component]] = defaultdict(list)
        self._by_stem: dict[tuple[str, str], Component] = {}
        # As it stood before this deployment, whose own components are all taken.
        self._made_earlier: dict[str, list[Component]] = {}

    def add(self, deployment: list[Placed]) -> None:
        self._named = {letters(alias): each for each in self.components for alias in each.aliases} | self._named
        self._made_earlier = {origin: list(made) for origin, made in self._made_from.items() if origin}
        deployment = self._without_release_name(deployment)
        # What one deployment runs side by side stays apart.
        taken = {self._named.get(letters(workload.name)) for workload, _ in deployment}
        origins = Counter(_origin(*placed) for placed in deployment)
        images = Counter(image_name(workload.image) for workload, _ in deployment)
        for workload, folder in deployment:
            origin = _origin(workload, folder)
            is_alone = origins[origin] == 1
            component = self._named.get(letters(workload.name)) or self._twin(workload, origin, is_alone, taken)
            if component is None and images[image_name(workload.image)] == 1:
                component = self._with_image(workload.image, taken)
            if component is None and len(self._made_from[origin]) == 1 and _runs_alone(workload, folder, deployment):
                component = self._made_from[origin][0]
            if component is None:
                component = self._named[letters(workload.name)] = Component(workload.name, [])
                self.components.append(component)
                self._made_from[origin].append(component)
                self._by_stem.setdefault((origin, stem(component.name)), component)
            taken.add(component)
            component.folder = component.folder or folder
            component.workloads.append(workload)
            component.evidence += workload.evidence
            component.ports.update(workload.ports)
            component.aliases.update(name for name in (workload.name, *workload.aliases) if UNKNOWN not in name)

    def _without_release_name(self, deployment: list[Placed]) -> list[Placed]:
        """A rendered chart calls the known `carts`, `orders` and `users` by names such as `shop-carts`."""
        prefixes: Counter[str] = Counter()
        for workload, folder in deployment:
            prefix, _, rest = workload.name.partition("-")
            known = self._named.get(letters(rest))
            if known and folder and known.folder == folder and image_name(workload.image).startswith(prefix):
                prefixes[prefix] += 1

        def renamed(workload: Workload) -> Workload:
            prefix, _, rest = workload.name.partition("-")
            is_release = rest and prefixes[prefix] > 2 and letters(workload.name) not in self._named
            return replace(workload, name=rest, aliases=[workload.name, *workload.aliases]) if is_release else workload

        return [(renamed(workload), folder) for workload, folder in deployment]

    def _with_image(self, image: str, taken: set[Component | None]) -> Component | None:
        """The one that is built here as that image. Other people's images, such as nginx, run many things."""
        name = image_name(image)
        built = (c for c in self.components if any(w.context and image_name(w.image) == name for w in c.workloads))
        found = only(built) if name and not technology_of_image(image) else None
        return None if found in taken else found

    def _twin(self, workload: Workload, origin: str, is_alone: bool, taken: set[Component | None]) -> Component | None:
        alike = (each for each in self._made_earlier.get(origin, ()) if each not in taken)
        is_sole = is_alone and len(self._made_from[origin]) == 1
        name = letters(workload.name)
        candidates = [
            *(self._named.get(letters(alias)) for alias in workload.aliases),
            *(each for each in alike if is_sole or name.endswith(letters(each.name))),
        ]
        renamed = self._by_stem.get((origin, stem(workload.name))) if origin.endswith("/") else None
        return next((each for each in candidates if each and each not in taken), None) or renamed
