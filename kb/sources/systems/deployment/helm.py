"""Fills in each Helm chart with its values, as if it were installed under its own name, and reads what that gives."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from kb.base.errors import Unreadable
from kb.base.text import decode_text
from kb.sources import trees
from kb.sources.codebase import Codebase, FileReader
from kb.sources.facts import Evidence
from kb.sources.paths import file_name, folder_of, joined, upwards
from kb.sources.systems.deployment.kubernetes import Cluster
from kb.sources.systems.deployment.kubernetes_objects import KubernetesObject, read_objects
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.formats.template_functions import field_of, is_true, merged
from kb.sources.systems.formats.template_syntax import Template, parse_template
from kb.sources.systems.formats.templates import Renderer
from kb.sources.systems.formats.yaml_trees import entry_of, read_documents
from kb.sources.systems.settings import Setting, quote
from kb.sources.systems.technologies import technology_of_image

# What a template gives depends on other files, so only its text can be remembered.
_TEXT = FileReader("text", str, lambda path, data: decode_text(data))
_CHART_FILES = ("Chart.yaml", "values.yaml", "requirements.yaml")
_BEARS_ON_SYSTEM = re.compile(
    r"kind:\W*(?:Deployment|StatefulSet|DaemonSet|CronJob|Rollout|Service\b|ConfigMap|Ingress|Secret)|\A(?!.*kind:)",
    re.DOTALL,
)


@dataclass
class _Chart:
    folder: str
    name: str
    values: dict[str, Any]
    dependencies: list[tuple[str, Any]]
    templates: dict[str, Template] = field(default_factory=dict)
    # Several charts are nothing but values for it.
    is_base: bool = False


def helm_workloads(code: Codebase, paths: Sequence[str]) -> list[Workload]:
    folders = {folder_of(path) for path in paths if file_name(path) == "Chart.yaml"}
    templates = {joined(folder, "templates"): folder for folder in folders}
    files = defaultdict(list)
    for path in paths if folders else ():
        if file_name(path) in _CHART_FILES and folder_of(path) in folders:
            files[folder_of(path)].append(path)
        elif path.endswith((".yaml", ".yml", ".tpl")) and (inside := templates.keys() & set(upwards(path))):
            files[templates[max(inside)]].append(path)
    return list(_Charts(code, files).workloads())


class _Charts:
    def __init__(self, code: Codebase, files: dict[str, list[str]]) -> None:
        self._code = code
        self._texts = code.each(_TEXT, (path for paths in files.values() for path in paths))
        self._charts = {folder: self._chart(folder, files[folder]) for folder in sorted(files)}
        self._templates = [template for chart in self._charts.values() for template in chart.templates.values()]

    def workloads(self) -> Iterator[Workload]:
        for chart, parent in self._installed():
            sources = [joined(each.folder, "values.yaml") for each in (parent, chart) if each]
            workloads = Cluster(self._code, dict(self._objects(chart, parent))).workloads()
            _rename(workloads, chart, parent)
            yield from (self._traced(workload, sources) for workload in workloads)
            yield from _stores(chart)

    def _installed(self) -> Iterator[tuple[_Chart, _Chart | None]]:
        """Each chart with the one that it is a part of. It is installed once for each that asks for it."""
        aliases: dict[str, list[tuple[str, _Chart]]] = defaultdict(list)
        for parent in self._charts.values():
            for _, dependency in parent.dependencies:
                name, repository = trees.text(dependency, "name"), trees.text(dependency, "repository")
                place = repository.removeprefix("file://") if repository.startswith("file://") else f"charts/{name}"
                aliases[joined(parent.folder, place)].append((trees.text(dependency, "alias") or name, parent))
        for folder, chart in self._charts.items():
            if folder in aliases:
                for alias, parent in aliases[folder]:
                    is_base = len(aliases[folder]) > 1 and len(parent.dependencies) == 1 and alias == chart.name
                    yield dataclasses.replace(chart, name=alias, is_base=is_base), parent
            else:
                yield chart, self._charts.get(folder_of(folder_of(folder))) if "charts/" in folder else None

    def _chart(self, folder: str, paths: list[str]) -> _Chart:
        documents: dict[str, Any] = {}
        templates = {}
        for path in filter(self._texts.__contains__, paths):
            try:
                if folder_of(path) == folder:
                    documents[file_name(path)] = next(iter(read_documents(self._texts[path])), None)
                else:
                    templates[path] = parse_template(self._texts[path])
            except Unreadable as error:
                self._code.report(path, error)
        dependencies = [
            (joined(folder, name), dependency)
            for name in ("Chart.yaml", "requirements.yaml")
            for dependency in trees.items(documents, name, "dependencies")
        ]
        name = trees.text(documents, "Chart.yaml", "name")
        return _Chart(folder, name, trees.mapping(documents, "values.yaml"), dependencies, templates)

    def _objects(self, chart: _Chart, parent: _Chart | None) -> Iterator[tuple[str, list[KubernetesObject]]]:
        renderer = Renderer([*self._templates, *chart.templates.values()])
        given = trees.mapping(parent.values, chart.name) | {"global": parent.values.get("global")} if parent else {}
        context = {
            "Values": merged(chart.values, given),
            "Release": {"Name": (parent or chart).name, "Namespace": "default", "Service": "Helm"},
            "Chart": {"Name": chart.name, "AppVersion": "0", "Version": "0"},
        }
        for path, template in chart.templates.items():
            if not file_name(path).startswith("_") and _BEARS_ON_SYSTEM.search(self._texts[path]):
                try:
                    yield path, read_objects(renderer.render(template, context))
                except Unreadable as error:
                    self._code.report(path, Unreadable(f"with the chart's own values, {error.message}"))

    def _traced(self, workload: Workload, sources: list[str]) -> Workload:
        """Evidence must quote the files as they are written, and not the text that they gave."""
        workload.evidence = [self._line(each.path, "kind:", "{{") for each in workload.evidence]
        workload.settings = [replace(each, evidence=self._origins(each, sources)) for each in workload.settings]
        return workload

    def _origins(self, setting: Setting, sources: list[str]) -> tuple[Evidence, ...]:
        host = re.sub(r"^.*(?://|@)|[:/].*", "", setting.value)
        in_values = [
            self._line(path, setting.value, host) for path in sources if host and host in self._texts.get(path, "")
        ]
        in_templates = [self._line(each.path, each.text, setting.key, "env", "{{") for each in setting.evidence]
        return (*in_values, *in_templates)

    def _line(self, path: str, *parts: str) -> Evidence:
        lines = [line for line in self._texts.get(path, "").split("\n") if line.strip() and line.lstrip()[0] != "#"]
        found = (quote(line, part) for part in (*filter(None, parts), "") for line in lines if part in line)
        return Evidence(path, next(found, parts[0]))


def _rename(workloads: list[Workload], chart: _Chart, parent: _Chart | None) -> None:
    """The name of the release is whatever the installer chooses, so it is kept out of a service's name."""
    release = (parent or chart).name
    is_one_service = any(workload.name == release for workload in workloads)
    for workload in workloads:
        workload.aliases.append(workload.name)
        if parent and len(workloads) == 1:
            workload.name = parent.name if chart.is_base else chart.name
        elif not is_one_service:
            workload.name = workload.name.removeprefix(f"{release}-")


def _stores(chart: _Chart) -> Iterator[Workload]:
    """The stores and brokers that come as charts from elsewhere."""
    for path, dependency in chart.dependencies:
        image, condition = trees.text(dependency, "name"), trees.text(dependency, "condition")
        enabled = field_of(chart.values, *condition.partition(",")[0].split("."))
        if technology_of_image(image) and (enabled is None or is_true(enabled)):
            name = trees.text(dependency, "alias") or image
            full = trees.text(chart.values, name, "fullnameOverride") or f"{chart.name}-{name}"
            aliases = [full, *(f"{full}-{role}" for role in ("master", "primary", "headless"))]
            yield Workload(name, [Evidence(path, entry_of("", dependency["name"]).line)], aliases, image)
