"""Spring Cloud Config keeps, in one folder, a file named after each service and an `application` file for them all."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kb.sources.codebase import Codebase
from kb.sources.facts import Evidence
from kb.sources.names import letters
from kb.sources.paths import file_name, folder_of
from kb.sources.systems.component import Component
from kb.sources.systems.formats.configuration import CONFIGURATION
from kb.sources.systems.scope import in_deployment_folder

_PROFILE = re.compile(r"(?:-(?:dev|development|docker|prod|production|local|k8s|kubernetes|staging))?\.\w+$")
_FOR_ALL = "application"


def served_files(paths: Sequence[str], services: list[Component]) -> dict[str, list[Component]]:
    named = _by_name(services)
    served: dict[str, list[Component]] = {}
    for store in _stores(paths):
        users = {path: named[letters(name)] for path, name in store.items() if letters(name) in named}
        if len(everyone := list(dict.fromkeys(users.values()))) > 1:
            served |= {path: [service] for path, service in users.items()}
            served |= {path: everyone for path, name in store.items() if name == _FOR_ALL}
    return served


def services_only_configured(code: Codebase, paths: Sequence[str], components: list[Component]) -> list[Component]:
    """Those of a configuration server that has a repository to itself."""
    found: dict[str, Component] = {}
    for store in _stores(paths) if len(components) <= 1 else ():
        own = [path for path, name in store.items() if not name.startswith((_FOR_ALL, "bootstrap"))]
        files = code.each(CONFIGURATION, own) if _FOR_ALL in store.values() and len(own) > 1 else {}
        for path, entries in files.items():
            if spring := [each for each in entries if each.key.startswith(("spring.", "server.", "eureka.", "zuul."))]:
                found.setdefault(store[path], Component(store[path], [Evidence(path, spring[0].line)]))
    known = _by_name(components)
    return [each for each in found.values() if letters(each.name) not in known] if len(found) > 1 else []


def _by_name(services: list[Component]) -> dict[str, Component]:
    return {letters(name): service for service in services for name in (*sorted(service.aliases), service.name)}


def _stores(paths: Sequence[str]) -> list[dict[str, str]]:
    """For each folder that may be one, the name that each of its files is for."""
    stores: dict[str, dict[str, str]] = defaultdict(dict)
    for path in paths:
        if path.endswith((".yml", ".yaml", ".properties")) and not in_deployment_folder(path):
            stores[folder_of(path)][path] = _PROFILE.sub("", file_name(path))
    return [store for folder, store in stores.items() if "config" in folder or _FOR_ALL in store.values()]
