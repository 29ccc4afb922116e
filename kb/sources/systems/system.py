"""Everything that was read about a system, arranged for those who look for its edges."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kb.base.errors import Unreadable
from kb.sources.code.grammars import language_of
from kb.sources.codebase import Codebase
from kb.sources.facts import Evidence, FoundEndpoint
from kb.sources.systems.code.reading import SOURCE, CodeFacts
from kb.sources.systems.code.signals import Signal
from kb.sources.systems.component import Component
from kb.sources.systems.configured import configuration_files
from kb.sources.systems.formats.configuration import CONFIGURATION
from kb.sources.systems.hosts import Hosts
from kb.sources.systems.names import upwards
from kb.sources.systems.settings import Setting, by_name, variable_name, variables_in


@dataclass(eq=False)
class Service:
    component: Component
    code: dict[str, CodeFacts] = field(default_factory=dict)
    configuration: list[Setting] = field(default_factory=list)
    endpoints: list[FoundEndpoint] = field(default_factory=list)
    # What its deployment sets, and that over what its configuration and its code set.
    environment: dict[str, Setting] = field(default_factory=dict)
    variables: dict[str, Setting] = field(default_factory=dict)

    def signals(self, role: str) -> list[tuple[Evidence, Signal]]:
        found = ((path, signal) for path, facts in self.code.items() for signal in facts.signals)
        return [(Evidence(path, signal.line), signal) for path, signal in found if signal.role == role]

    def readers_of(self, key: str) -> list[Evidence]:
        """The lines of its code that read a setting, by its name or through a key of its configuration."""
        name = variable_name(key)
        through = [each for each in self.configuration if name in map(variable_name, variables_in(each.value))]
        keys = [key, *(each.key for each in through)]
        # Code may take a section by its name, and then the address from that.
        names = [variable_name(part) for each in keys for part in (each, each.rpartition(".")[0]) if part]
        lines = ((path, facts.settings.get(name)) for path, facts in self.code.items() for name in names)
        return [Evidence(path, line) for path, line in lines if line] + [each.evidence[0] for each in through]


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
        for service in self.services:
            service.environment = by_name(each for each in service.component.settings if each.value)
            service.variables = by_name(_constants(service)) | by_name(service.configuration) | service.environment


def _constants(service: Service) -> Iterator[Setting]:
    """A name that the code gives two values stands for neither."""
    values: dict[str, dict[str, Setting]] = defaultdict(dict)
    for path, facts in service.code.items():
        for literal in facts.literals:
            is_variable = literal.value.isupper() and "env" in literal.line.lower()
            value = f"${{{literal.value}}}" if is_variable else literal.value
            if literal.default_of and not is_variable:
                value = f"${{{literal.default_of}:-{value}}}"
            key = literal.key.rpartition(".")[2]
            values[variable_name(key)].setdefault(value, Setting(key, value, (Evidence(path, literal.line),)))
    return (next(iter(found.values())) for name, found in values.items() if name and len(found) == 1)
