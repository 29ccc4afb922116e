"""Everything that was read about a system, arranged for those who look for its edges."""

from collections import defaultdict
from collections.abc import Sequence

from kb.base.errors import Unreadable
from kb.sources.code.grammars import language_of
from kb.sources.codebase import Codebase
from kb.sources.facts import FoundEndpoint
from kb.sources.systems.code.imports import imported_names
from kb.sources.systems.code.reading import SOURCE, CodeFacts
from kb.sources.systems.component import Component
from kb.sources.systems.configured import configuration_files
from kb.sources.systems.deployment.dapr import dapr_components
from kb.sources.systems.formats.configuration import CONFIGURATION
from kb.sources.systems.hosts import Hosts
from kb.sources.systems.libraries import may_be_library, modules_that_connect, share, share_constants
from kb.sources.systems.names import upwards
from kb.sources.systems.service import Service
from kb.sources.systems.settings import Setting, expand


class System:
    def __init__(
        self, code: Codebase, paths: Sequence[str], components: list[Component], endpoints: Sequence[FoundEndpoint]
    ) -> None:
        self.components = components
        self.endpoints = endpoints
        self.hosts = Hosts(components)
        self.services = [Service(each) for each in components if each.kind == "service"]
        self._by_folder: dict[str | None, list[Service]] = defaultdict(list)
        for service in self.services:
            for folder in (service.component.folder, *service.component.more_folders):
                self._by_folder[folder].append(service)
        for path, facts in _sources(code, [p for p in paths if language_of(p) and self.owners(p)]).items():
            for service in self.owners(path):
                service.code[path] = facts
        for endpoint in endpoints:
            for service in self.owners(endpoint.evidence.path):
                service.endpoints.append(endpoint)
        self._share_libraries(code, paths)
        self._configure(code, paths)
        self.dapr = dapr_components(code, paths)

    def owners(self, path: str) -> list[Service]:
        """Several services may be built from one folder."""
        return next((self._by_folder[folder] for folder in upwards(path) if folder in self._by_folder), [])

    def _share_libraries(self, code: Codebase, paths: Sequence[str]) -> None:
        services = [service for service in self.services if service.code]
        shared = [path for path in paths if may_be_library(path) and not self.owners(path)] if services else []
        files = _sources(code, shared)
        if modules := modules_that_connect(files):
            share({service: imported_names(code, service.code) for service in services}, modules)
        for service in services:
            share_constants(service, files)

    def _configure(self, code: Codebase, paths: Sequence[str]) -> None:
        of_component = {service.component: service for service in self.services}
        files = configuration_files(paths, list(of_component), lambda path: [s.component for s in self.owners(path)])
        for path, entries in code.each(CONFIGURATION, files).items():
            # Where code shows who reads what in a file, a service with no code here is not given all of it.
            for component in [each for each in files[path] if of_component[each].code] or files[path]:
                shared = len(files[path]) > 1 or ".env" in path
                settings = (entry.at(path) for entry in entries)
                of_component[component].configuration += [Setting(s.key, s.value, s.evidence, shared) for s in settings]
        for service in self.services:
            # Those who look for edges cannot report, so a value that cannot be followed is noticed here.
            for setting in (*service.component.settings, *service.configuration):
                expand(setting, service.variables, report=code.report)


def _sources(code: Codebase, paths: Sequence[str]) -> dict[str, CodeFacts]:
    files = code.each(SOURCE, paths)
    for path, facts in files.items():
        if facts.error_line:
            code.report(path, Unreadable("a syntax error, so the file was read only in part", facts.error_line))
    return files
