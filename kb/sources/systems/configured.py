"""Tells which services each configuration file is for."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from kb.sources.systems.components import Component
from kb.sources.systems.deployment.compose_files import has_compose_name
from kb.sources.systems.formats.configuration import is_configuration, reader_for
from kb.sources.systems.names import file_name, folder_of, letters, upwards

_CONFIGURATION_STORE = re.compile(r"(?:^|/)[^/]*config[^/]*/.*\.(?:ya?ml|properties)$")
_PROFILE = re.compile(r"(?:-(?:dev|development|docker|prod|production|local|k8s|kubernetes|staging))?\.\w+$")
_DEPLOYMENT_FOLDER = re.compile(r"(?:^|/)(?:k8s|kubernetes|kustomize|helm|charts?|templates|manifests)/")


def configuration_files(
    paths: Sequence[str], services: list[Component], owners: Callable[[str], list[Component]]
) -> dict[str, list[Component]]:
    """A file is for the service that mounts it, that a configuration server serves it to, or whose folder holds it."""
    mounted = defaultdict(list)
    for service in services:
        for mount in sorted({mount for workload in service.workloads for mount in workload.mounts} - {"."}):
            mounted[mount].append(service)
    served = _served(paths, services)
    files = {}
    for path in paths:
        if path in served:
            files[path] = served[path]
        elif path in mounted and reader_for(path):
            files[path] = mounted[path]
        elif is_configuration(path) and not has_compose_name(path) and not _DEPLOYMENT_FOLDER.search(path):
            files[path] = owners(path) or next((mounted[above] for above in upwards(path) if above in mounted), [])
    return {path: users for path, users in files.items() if users}


def _served(paths: Sequence[str], services: list[Component]) -> dict[str, list[Component]]:
    """Spring Cloud Config keeps one file for each service, and an `application` file for them all."""
    named = {letters(name): service for service in services for name in (*sorted(service.aliases), service.name)}
    stores: dict[str, dict[str, str]] = defaultdict(dict)
    for path in paths:
        if _CONFIGURATION_STORE.search(path) and not _DEPLOYMENT_FOLDER.search(path):
            stores[folder_of(path)][path] = letters(_PROFILE.sub("", file_name(path)))
    served = {}
    for files in stores.values():
        users = list(dict.fromkeys(named[name] for name in files.values() if name in named))
        if len(users) > 1:
            served |= {path: [named[name]] for path, name in files.items() if name in named}
            served |= {path: users for path, name in files.items() if name == "application"}
    return served
