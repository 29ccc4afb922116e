"""Puts Compose files together with what they include and extend, and with their .env files."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kb.sources.codebase import Codebase
from kb.sources.facts import Evidence
from kb.sources.names import image_name, letters
from kb.sources.paths import folder_of, joined, upwards
from kb.sources.systems.deployment.compose_files import (
    COMPOSE,
    MAYBE_COMPOSE,
    ComposeFile,
    ComposeService,
    has_compose_name,
)
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.formats.configuration import CONFIGURATION
from kb.sources.systems.settings import Setting, by_name, expand

# A later one wins. The samples stand in for a .env that is not committed.
_ENV_FILES = (".env.template", ".env.sample", ".env.example", ".env")


def compose_workloads(code: Codebase, paths: Sequence[str]) -> list[Workload]:
    """Every file counts, since any override may be the one in use."""
    yamls = [path for path in paths if path.endswith((".yml", ".yaml"))]
    files = code.each(COMPOSE, filter(has_compose_name, yamls))
    files |= code.each(MAYBE_COMPOSE, (path for path in yamls if not has_compose_name(path)))
    return _Project(code, {path: file for path, file in files.items() if file.services or file.includes}).workloads()


class _Project:
    def __init__(self, code: Codebase, files: dict[str, ComposeFile]) -> None:
        self._code = code
        self._paths = frozenset(code.paths)
        self._files = files
        self._env_files: dict[str, list[Setting]] = {}

    def workloads(self) -> list[Workload]:
        self._follow_references()
        templates = {base for path, file in self._files.items() for base in self._templates(path, file)}
        found: dict[str, Workload] = {}
        routed: list[Setting] = []
        for path in sorted(self._files, key=lambda path: (path.count("/"), len(path), path)):
            for name, service in self._files[path].services.items():
                if (path, name) not in templates:
                    workload = found.setdefault(name, Workload(name, []))
                    workload.evidence.append(Evidence(path, service.line))
                    for source, part in self._lineage(path, service):
                        self._apply(workload, source, part)
                    routed += [label.at(path) for label in service.routed]
        for workload in found.values():
            proxy = image_name(workload.image) or workload.name
            workload.settings += [replace(label, key="upstream") for label in routed if label.key in proxy]
        return [workload for workload in found.values() if workload.image or workload.context]

    def _follow_references(self) -> None:
        waiting, tried = list(self._files), set(self._files)
        while waiting:
            path = waiting.pop()
            file = self._files[path]
            named = [*file.includes, *(service.extends_file for service in file.services.values())]
            new = ({joined(folder_of(path), name) for name in named} & self._paths) - tried
            tried |= new
            read = self._code.each(COMPOSE, new)
            self._files |= read
            waiting += read

    def _templates(self, path: str, file: ComposeFile) -> Iterator[tuple[str, str]]:
        """A service that is only there to be extended does not run."""
        for service in file.services.values():
            if service.extends_file:
                yield joined(folder_of(path), service.extends_file), service.extends

    def _lineage(self, path: str, service: ComposeService) -> list[tuple[str, ComposeService]]:
        lineage = [(path, service)]
        while service.extends:
            path = joined(folder_of(path), service.extends_file) if service.extends_file else path
            base = self._files.get(path, ComposeFile()).services.get(service.extends)
            if base is None or any(base is seen for _, seen in lineage):
                break
            lineage.append((path, service := base))
        return lineage

    def _apply(self, workload: Workload, path: str, service: ComposeService) -> None:
        folder = folder_of(path)
        above = reversed(list(upwards(folder)))
        variables = by_name(s for up in above for name in _ENV_FILES for s in self._env_file(joined(up, name)))

        def filled(value: str) -> str:
            return expand(Setting("", value, ()), variables).value

        workload.image = workload.image or filled(service.image)
        if service.context is not None and workload.context is None:
            workload.context = joined(folder, filled(service.context))
            workload.dockerfile = joined(workload.context, filled(service.dockerfile) or "Dockerfile")
        workload.aliases += map(filled, service.aliases)
        workload.ports += map(filled, service.ports)
        for outside, inside in service.mounts.items():
            if (source := filled(outside)).startswith("."):
                workload.mounts.append(joined(folder, source))
                if inside and f"{service.working_dir}/".startswith(f"{inside}/"):
                    workload.working_folder = joined(folder, source + service.working_dir.removeprefix(inside))
        workload.needs += [need.at(path) for need in service.needs]
        for name in service.env_files:
            file = joined(folder, filled(name))
            in_bulk = self._env_file(file) or self._env_file(f"{file}.example")
            known = {**variables, **by_name(in_bulk)}
            workload.settings += [replace(expand(s, known, report=self._code.report), shared=True) for s in in_bulk]
        for entry in (*service.environment, *service.command):
            setting = entry.at(path)
            if entry.value is None and letters(entry.key) in variables:
                setting = replace(setting, value=f"${{{entry.key}}}")
            workload.settings.append(expand(setting, variables, keep_unknown=True, report=self._code.report))

    def _env_file(self, path: str) -> list[Setting]:
        if path not in self._env_files:
            entries = self._code.each(CONFIGURATION, {path} & self._paths).get(path, [])
            self._env_files[path] = [entry.at(path) for entry in entries]
        return self._env_files[path]
