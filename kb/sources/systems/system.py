"""Everything that was read about a system, arranged for those who look for its edges."""

from collections import defaultdict
from collections.abc import Sequence

from kb.base.errors import Unreadable
from kb.sources.code.grammars import language_of
from kb.sources.codebase import Codebase
from kb.sources.facts import FoundEndpoint
from kb.sources.systems.code.reading import SOURCE
from kb.sources.systems.component import Component
from kb.sources.systems.configured import configuration_files
from kb.sources.systems.formats.configuration import CONFIGURATION
from kb.sources.systems.hosts import Hosts
from kb.sources.systems.names import upwards
from kb.sources.systems.service import Service
from kb.sources.systems.settings import Setting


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
        for path, facts in code.each(SOURCE, (p for p in paths if language_of(p) and self.owners(p))).items():
            if facts.error_line:
                code.report(path, Unreadable("a syntax error, so the file was read only in part", facts.error_line))
            for service in self.owners(path):
                service.code[path] = facts
        for endpoint in endpoints:
            for service in self.owners(endpoint.evidence.path):
                service.endpoints.append(endpoint)
        self._configure(code, paths)

    def owners(self, path: str) -> list[Service]:
        """Several services may be built from one folder."""
        return next((self._by_folder[folder] for folder in upwards(path) if folder in self._by_folder), [])

    def _configure(self, code: Codebase, paths: Sequence[str]) -> None:
        of_component = {service.component: service for service in self.services}
        files = configuration_files(paths, list(of_component), lambda path: [s.component for s in self.owners(path)])
        for path, entries in code.each(CONFIGURATION, files).items():
            for component in files[path]:
                shared = len(files[path]) > 1 or ".env" in path
                settings = (entry.at(path) for entry in entries)
                of_component[component].configuration += [Setting(s.key, s.value, s.evidence, shared) for s in settings]
