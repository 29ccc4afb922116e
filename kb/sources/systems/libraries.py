"""Gives the calls in code that several services share to those that import it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from kb.sources.code.grammars import language_of
from kb.sources.facts import Evidence
from kb.sources.names import letters
from kb.sources.paths import file_name, folder_of
from kb.sources.systems.addresses import addresses_in, asks_for_address
from kb.sources.systems.code.calls import host_key
from kb.sources.systems.code.reading import CodeFacts
from kb.sources.systems.service import Service
from kb.sources.systems.settings import is_variable, variables_in

_LIBRARY_FOLDER = re.compile(
    r"(?:^|[/._-])(?:commons?|shared|libs?|librar(?:y|ies)|pkg|packages|internal|core|utils?|utilities|sdk|api|feign"
    r"|clients?|building-?blocks)[/._-]",
    re.IGNORECASE,
)
# A service is likely to import a module of its own by such a name.
_NAMES_OF_ANYTHING = frozenset({"main", "app", "server", "config", "settings", "utils", "util", "client", "api", "db"})
_STANDS_FOR_ITS_FOLDER = ("index", "__init__", "mod", "lib")
Modules = dict[str, dict[str, CodeFacts]]


def may_be_library(path: str) -> bool:
    return bool(language_of(path) and _LIBRARY_FOLDER.search(path))


def modules_that_connect(files: dict[str, CodeFacts]) -> Modules:
    """By the name under which each is imported. In Go, that is a folder's."""
    modules: Modules = defaultdict(dict)
    for path, facts in files.items():
        name = file_name(path).partition(".")[0]
        if path.endswith(".go") or name in _STANDS_FOR_ITS_FOLDER:
            name = file_name(folder_of(path).removesuffix("/src"))
        if _targets([facts]):
            modules[letters(name)][path] = facts
    return modules


def share(imports: dict[Service, dict[str, Evidence]], modules: Modules) -> None:
    """`imports` has the line on which each service imports each name."""
    by_folder = {service.component.folder: imported for service, imported in imports.items()}
    importers = Counter(name for imported in by_folder.values() for name in imported)
    for service, imported in imports.items():
        _borrow(service, imported, modules, importers)


def share_constants(service: Service, files: dict[str, CodeFacts]) -> None:
    """An address may be built from a constant that a library holds."""
    literals = [literal for facts in service.code.values() for literal in facts.literals]
    used = {name for literal in literals for name in variables_in(literal.value) if is_variable(name)}
    missing = used - {literal.key for literal in literals}
    for path, facts in files.items() if missing else ():
        if constants := [literal for literal in facts.literals if literal.key in missing]:
            known = service.code.get(path, CodeFacts())
            service.code[path] = replace(known, literals=[*known.literals, *constants])


def _borrow(service: Service, imported: dict[str, Evidence], modules: Modules, importers: Counter[str]) -> None:
    own = {letters(part.partition(".")[0]) for path in service.code for part in path.split("/")[-2:]}
    languages = {_family(path) for path in service.code}
    named = {name for facts in service.code.values() for name in facts.settings}
    for name in sorted(modules.keys() & imported.keys() - own):
        module = {path: facts for path, facts in modules[name].items() if _family(path) in languages}
        is_one_client = len(_targets(list(module.values()))) == 1
        is_list = any(letters(each.key) in named for facts in module.values() for each in facts.literals)
        for path, facts in module.items():
            if (is_one_client or (importers[name] == 1 and not is_list)) and name not in _NAMES_OF_ANYTHING:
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
        or {name for each in literals if each.callee == "request" for name in variables_in(each.value)}
        or {name for facts in files for name in facts.settings if asks_for_address(name)}
    )
