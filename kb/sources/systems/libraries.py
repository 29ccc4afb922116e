"""Gives the calls in code that several services share to those that import it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from kb.sources.code.grammars import language_of
from kb.sources.facts import Evidence
from kb.sources.systems.addresses import addresses_in, asks_for_address
from kb.sources.systems.code.calls import host_key
from kb.sources.systems.code.reading import CodeFacts
from kb.sources.systems.names import file_name, folder_of, letters
from kb.sources.systems.service import Service

_LIBRARY_FOLDER = re.compile(
    r"(?:^|[/._-])(?:commons?|shared|libs?|librar(?:y|ies)|pkg|packages|internal|core|utils?|utilities|sdk|api|feign"
    r"|clients?|building-?blocks)[/._-]",
    re.IGNORECASE,
)
# A service is likely to import a module of its own by such a name.
_NAMES_OF_ANYTHING = frozenset({"main", "app", "server", "config", "settings", "utils", "util", "client", "api", "db"})
_STANDS_FOR_ITS_FOLDER = ("index", "__init__", "mod", "lib")


def may_be_library(path: str) -> bool:
    return bool(language_of(path) and _LIBRARY_FOLDER.search(path))


def modules_that_connect(files: dict[str, CodeFacts]) -> dict[str, dict[str, CodeFacts]]:
    """By the name under which each is imported. In Go, that is a folder's."""
    modules: dict[str, dict[str, CodeFacts]] = defaultdict(dict)
    for path, facts in files.items():
        name = file_name(path).partition(".")[0]
        if path.endswith(".go") or name in _STANDS_FOR_ITS_FOLDER:
            name = file_name(folder_of(path).removesuffix("/src"))
        if _targets([facts]):
            modules[letters(name)][path] = facts
    return modules


def borrow(service: Service, imported: dict[str, Evidence], modules: dict[str, dict[str, CodeFacts]]) -> None:
    own = {letters(part.partition(".")[0]) for path in service.code for part in path.split("/")[-2:]}
    languages = {_family(path) for path in service.code}
    named = {name for facts in service.code.values() for name in facts.settings}
    for name in sorted(modules.keys() & imported.keys() - own):
        module = {path: facts for path, facts in modules[name].items() if _family(path) in languages}
        is_one_client = len(_targets(list(module.values()))) == 1 and name not in _NAMES_OF_ANYTHING
        for path, facts in module.items():
            if is_one_client:
                service.code[path] = replace(facts, signals=[each for each in facts.signals if each.role != "server"])
            else:
                # From a list of addresses, a service takes only those that it names.
                service.code[path] = CodeFacts([each for each in facts.literals if letters(each.key) in named])
            service.imported_at[path] = imported[name]


def _family(path: str) -> str | None:
    language = language_of(path)
    return {"typescript": "javascript", "tsx": "javascript", "kotlin": "java", "c": "cpp"}.get(language or "", language)


def _targets(files: Sequence[CodeFacts]) -> set[str]:
    """What a module connects to, by the surest sign that it has."""
    literals = [literal for facts in files for literal in facts.literals]
    addresses = [address for each in literals for address in addresses_in(host_key(each), each.value)]
    return (
        {each.subject for facts in files for each in facts.signals if each.role in ("stub", "names")}
        or {each.host for each in addresses if each.could_be_a_system}
        or {name for facts in files for name in facts.settings if asks_for_address(name)}
    )
