"""Gives each service what its files say: its own code, the libraries that it imports, and its configuration."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from kb.base.errors import Unreadable
from kb.sources.code.grammars import language_of
from kb.sources.codebase import Codebase
from kb.sources.facts import FoundEndpoint
from kb.sources.paths import upwards
from kb.sources.systems.code.imports import imported_names
from kb.sources.systems.code.reading import SOURCE, CodeFacts
from kb.sources.systems.component import Component
from kb.sources.systems.configured import configuration_files
from kb.sources.systems.formats.configuration import CONFIGURATION
from kb.sources.systems.libraries import may_be_library, modules_that_connect, share, share_constants
from kb.sources.systems.service import Service
from kb.sources.systems.settings import expand


def read_services(
    code: Codebase, paths: Sequence[str], components: list[Component], endpoints: Sequence[FoundEndpoint]
) -> list[Service]:
    services = [Service(each) for each in components if each.kind == "service"]
    owners = _Owners(services)
    for path, facts in _sources(code, [path for path in paths if language_of(path) and owners.of(path)]).items():
        for service in owners.of(path):
            service.code[path] = facts
    for endpoint in endpoints:
        for service in owners.of(endpoint.evidence.path):
            service.endpoints.append(endpoint)
    if with_code := [service for service in services if service.code]:
        _share_libraries(code, [path for path in paths if may_be_library(path) and not owners.of(path)], with_code)
    _configure(code, paths, services, owners)
    return services


class _Owners:
    def __init__(self, services: list[Service]) -> None:
        self._by_folder: dict[str | None, list[Service]] = defaultdict(list)
        for service in services:
            for folder in (service.component.folder, *service.component.more_folders):
                self._by_folder[folder].append(service)

    def of(self, path: str) -> list[Service]:
        """Several services may be built from one folder."""
        return next((self._by_folder[folder] for folder in upwards(path) if folder in self._by_folder), [])


def _share_libraries(code: Codebase, libraries: Sequence[str], services: list[Service]) -> None:
    files = _sources(code, libraries)
    if modules := modules_that_connect(files):
        share({service: imported_names(code, service.code) for service in services}, modules)
    for service in services:
        share_constants(service, files)


def _configure(code: Codebase, paths: Sequence[str], services: list[Service], owners: _Owners) -> None:
    of_component = {service.component: service for service in services}
    files = configuration_files(paths, list(of_component), lambda path: [each.component for each in owners.of(path)])
    for path, entries in code.each(CONFIGURATION, files).items():
        users = [of_component[component] for component in files[path]]
        shared = len(users) > 1 or ".env" in path
        # Where code shows who reads what in a file, a service with no code here is not given all of it.
        for service in [each for each in users if each.code] or users:
            service.configuration += [replace(entry.at(path), shared=shared) for entry in entries]
    for service in services:
        # Those who look for edges cannot report, so a value that cannot be followed is noticed here.
        for setting in (*service.component.settings, *service.configuration):
            expand(setting, service.variables, report=code.report)


def _sources(code: Codebase, paths: Sequence[str]) -> dict[str, CodeFacts]:
    files = code.each(SOURCE, paths)
    for path, facts in files.items():
        if facts.error_line:
            code.report(path, Unreadable("a syntax error, so the file was read only in part", facts.error_line))
    return files
