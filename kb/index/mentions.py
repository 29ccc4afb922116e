"""Links decisions to the services and tables that they name."""

import re
from collections import defaultdict
from collections.abc import Iterable

from kb.records.graph import WHOLE_REPOSITORY, Node
from kb.records.parsing import Record

_NAME = r"\w+(?:[-.]\w+)*"
_IN_CODE = re.compile(r"`([^`\n]{1,200})`")


class Mentions:
    """Many names are ordinary words, such as `result` or `orders`. Those count only where marked as names."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._names: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._folders: dict[str, str] = {}
        self._with_code: dict[str, list[str]] = defaultdict(list)
        for node in nodes:
            self._names[node.kind][node.short_name.casefold()].append(node.name)
            if node.kind == "service" and node.repo is None and node.folder not in (None, WHOLE_REPOSITORY):
                self._folders[f"{node.folder}/"] = node.name
                self._with_code[node.short_name.casefold()].append(node.name)

    def services(self, record: Record) -> list[str]:
        """A title says what a record is about, so there an ordinary word counts, for a service with code of its own."""
        words = re.findall(_NAME, record.header.title.casefold())
        return sorted({*self.sure_services(record), *(name for one in words for name in self._with_code.get(one, ()))})

    def sure_services(self, record: Record) -> list[str]:
        """Without those that only a word of the title gives, which is too little to hold the code against it."""
        paths = [*record.header.applies_to, *(source.path for source in record.header.sources)]
        above = (f"{path}/"[: slash.end()] for path in paths for slash in re.finditer("/", f"{path}/"))
        housed = (self._folders[folder] for folder in above if folder in self._folders)
        return sorted({*housed, *self._named(record, "service", "service")})

    def entities(self, record: Record) -> list[str]:
        return sorted(self._named(record, "entity", "table"))

    def _named(self, record: Record, kind: str, noun: str) -> set[str]:
        names = self._names.get(kind)
        if not names:
            return set()
        text = f"{record.header.title}\n{record.body}".casefold()
        distinctive = [word for word in re.findall(_NAME, text) if not word.isalpha() or word.endswith(noun)]
        called_so = re.findall(rf"\b({_NAME})\s+{noun}\b", text) if noun in text else []
        return {name for word in (*distinctive, *called_so, *names_in_code(text)) for name in names.get(word, ())}


def names_in_code(text: str) -> set[str]:
    """What stands between backticks, less the brackets of a call."""
    return {code.strip().removesuffix("()") for code in _IN_CODE.findall(text)}
