"""One service, with its code, its configuration and the values that its variables have."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from kb.sources.facts import Evidence, FoundEndpoint
from kb.sources.names import letters
from kb.sources.systems.code.reading import CodeFacts
from kb.sources.systems.code.signals import Signal
from kb.sources.systems.component import Component
from kb.sources.systems.settings import Setting, Variables, by_name, variables_in

_MAX_READERS = 8


@dataclass(eq=False)
class Service:
    component: Component
    code: dict[str, CodeFacts] = field(default_factory=dict)
    configuration: list[Setting] = field(default_factory=list)
    endpoints: list[FoundEndpoint] = field(default_factory=list)
    # For each file of `code` that is a shared library's, the line that imports it.
    imported_at: dict[str, Evidence] = field(default_factory=dict)

    @cached_property
    def environment(self) -> Variables:
        """What its deployment sets."""
        return by_name(each for each in self.component.settings if each.value)

    @cached_property
    def variables(self) -> Variables:
        return {**by_name(_constants(self.code)), **by_name(self.configuration), **self.environment}

    def signals(self, role: str) -> list[tuple[Evidence, Signal]]:
        found = ((path, signal) for path, facts in self.code.items() for signal in facts.signals)
        return [(Evidence(path, signal.line), signal) for path, signal in found if signal.role == role]

    def readers_of(self, key: str) -> list[Evidence]:
        """The lines of its code that read a setting, by its name or through a key of its configuration."""
        through = self._configured_from.get(letters(key), [])[:_MAX_READERS]
        keys = [key, *(each.key for each in through)]
        # Code may take a section by its name, and then the address from that.
        names = [letters(part) for each in keys for part in (each, each.rpartition(".")[0]) if part]
        lines = [line for name in names for line in self._named_in_code.get(name, [])[:_MAX_READERS]]
        return lines + [each.evidence[0] for each in through]

    @cached_property
    def own_keys(self) -> set[str]:
        """Those of the configuration files that are for it alone."""
        return {letters(each.key) for each in self.configuration if not each.shared}

    @cached_property
    def _configured_from(self) -> dict[str, list[Setting]]:
        found = defaultdict(list)
        for setting in self.configuration:
            for name in variables_in(setting.value):
                found[letters(name)].append(setting)
        return found

    @cached_property
    def _named_in_code(self) -> dict[str, list[Evidence]]:
        found = defaultdict(list)
        for path, facts in self.code.items():
            for name, line in facts.settings.items():
                found[name].append(Evidence(path, line))
        return found


def _constants(code: dict[str, CodeFacts]) -> Iterator[Setting]:
    """A name that the code gives two values stands for neither."""
    values: dict[str, dict[str, Setting]] = defaultdict(dict)
    for path, facts in code.items():
        for literal in facts.literals:
            is_variable = literal.value.isupper() and "env" in literal.line.lower()
            value = f"${{{literal.value}}}" if is_variable else literal.value
            if literal.default_of and not is_variable:
                value = f"${{{literal.default_of}:-{value}}}"
            key = literal.key.rpartition(".")[2]
            values[letters(key)].setdefault(value, Setting(key, value, (Evidence(path, literal.line),)))
    return (next(iter(found.values())) for name, found in values.items() if name and len(found) == 1)
