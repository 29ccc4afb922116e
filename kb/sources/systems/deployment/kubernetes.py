"""Joins Kubernetes workloads with their Services, ConfigMaps, patches and Ingresses."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from posixpath import commonpath

from msgspec.structs import replace

from kb.base.errors import Unreadable
from kb.sources.codebase import Codebase
from kb.sources.facts import Evidence
from kb.sources.paths import file_name, folder_of, joined, upwards
from kb.sources.systems.deployment.kubernetes_objects import KUBERNETES, KubernetesObject, Reference
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.formats.configuration import CONFIGURATION
from kb.sources.systems.settings import Setting

_VARIANT = re.compile(r"-(?:v\d+(?:-.+)?|deployment|deploy|depl|statefulset|canary|blue|green)$")
Placed = tuple[str, KubernetesObject]


def kubernetes_workloads(code: Codebase, paths: Sequence[str]) -> list[Workload]:
    templates = {joined(folder_of(path), "templates") for path in paths if file_name(path) == "Chart.yaml"}
    manifests = [path for path in paths if path.endswith((".yml", ".yaml")) and templates.isdisjoint(upwards(path))]
    return Cluster(code, code.each(KUBERNETES, manifests)).workloads()


class Cluster:
    """All overlays count at once, since any of them may be the one in use."""

    def __init__(self, code: Codebase, files: Mapping[str, list[KubernetesObject]]) -> None:
        self._code = code
        self._objects: dict[str, list[Placed]] = defaultdict(list)
        self._values: dict[str, list[Placed]] = defaultdict(list)
        self._selectors: dict[tuple[str, str], list[KubernetesObject]] = defaultdict(list)
        for path, objects in files.items():
            for found in objects:
                self._objects[found.role].append((path, found))
        for path, values in self._objects["values"]:
            self._values[values.name].append((path, values))
        for _, service in self._objects["service"]:
            if service.labels:
                self._selectors[max(service.labels.items())].append(service)

    def workloads(self) -> list[Workload]:
        found: dict[str, Workload] = {}
        pods = {pod.name for _, pod in self._objects["workload"]}
        for path, pod in sorted(self._objects["workload"], key=lambda placed: not placed[1].image):
            name = _VARIANT.sub("", pod.name)
            # A variant, such as `orders-next`, stands behind the Service of the workload that it is named after.
            name = next((each for each in self._names(pod) if each in pods and name.startswith(f"{each}-")), name)
            if pod.image:
                workload = found.setdefault(name, Workload(name, [], image=pod.image))
                workload.evidence.append(Evidence(path, pod.line))
                workload.aliases += self._names(pod)
            if name in found:
                found[name].settings += self._settings(path, pod)
        workloads = list(found.values())
        self._follow_external_names(workloads)
        return workloads + list(self._gateways(workloads))

    def _names(self, pod: KubernetesObject) -> list[str]:
        candidates = (service for label in pod.labels.items() for service in self._selectors.get(label, ()))
        names = [service.name for service in candidates if service.labels.items() <= pod.labels.items()]
        names += pod.hosts
        return names + [rule.name.replace("*", name) for _, rule in self._objects["renaming"] for name in names]

    def _settings(self, path: str, pod: KubernetesObject) -> Iterator[Setting]:
        for reference in pod.references:
            used = Evidence(path, reference.line)
            if reference.key:
                # Its name still says something if its value is kept elsewhere.
                yield Setting(reference.name, "", (used,))
            for value in self._referred(path, reference):
                if not reference.key:
                    yield Setting(reference.name + value.key, value.value, (*value.evidence, used), shared=True)
                elif value.key == reference.key:
                    yield Setting(reference.name, value.value, (used, *value.evidence))
        yield from (entry.at(path) for entry in pod.entries)

    def _referred(self, user: str, reference: Reference) -> Iterator[Setting]:
        """Where folders reuse a name, the nearest is meant. A generator adds to it from wherever its overlay is."""
        named = self._values.get(reference.source, [])
        nearest = max((len(commonpath([user, path])) for path, _ in named), default=0)
        for path, values in named:
            if len(commonpath([user, path])) == nearest or "overlays/" in path or not values.line:
                if values.unread:
                    self._code.report(path, Unreadable(values.unread))
                yield from (entry.at(path) for entry in values.entries)
                files = [file for name in values.files if (file := joined(folder_of(path), name)) in self._code.paths]
                for file, entries in self._code.each(CONFIGURATION, files).items():
                    yield from (entry.at(file) for entry in entries)

    def _follow_external_names(self, workloads: list[Workload]) -> None:
        for path, service in self._objects["service"]:
            for host in service.hosts:
                name = re.compile(rf"(?:^|(?<=//)|(?<=@)){re.escape(service.name)}(?=$|[:/])")
                for workload in workloads:
                    workload.settings = [_redirected(each, name, host, path) for each in workload.settings]

    def _gateways(self, workloads: list[Workload]) -> Iterator[Workload]:
        """An Ingress that chooses among services is a gateway. One in front of a single service only names it."""
        for path, ingress in self._objects["ingress"]:
            backends = {entry.value for entry in ingress.entries}
            if len(backends) > 1:
                routes = [entry.at(path) for entry in ingress.entries]
                yield Workload(ingress.name, [Evidence(path, ingress.line)], list(ingress.hosts), settings=routes)
            else:
                for workload in workloads:
                    if not backends.isdisjoint((workload.name, *workload.aliases)):
                        workload.aliases += ingress.hosts


def _redirected(setting: Setting, name: re.Pattern[str], host: str, path: str) -> Setting:
    """With the host for which the file at `path` says that the name stands."""
    parts = name.split(setting.value)
    if len(parts) == 1:
        return setting
    return replace(setting, value=host.join(parts), evidence=(*setting.evidence, Evidence(path, host)))
