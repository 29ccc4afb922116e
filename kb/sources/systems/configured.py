"""Tells which services each configuration file is for."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from kb.sources.paths import upwards
from kb.sources.systems.component import Component
from kb.sources.systems.configuration_servers import served_files
from kb.sources.systems.deployment.compose_files import has_compose_name
from kb.sources.systems.formats.configuration import is_configuration, reader_for
from kb.sources.systems.scope import in_deployment_folder


def configuration_files(
    paths: Sequence[str], services: list[Component], owners: Callable[[str], list[Component]]
) -> dict[str, list[Component]]:
    """A file is for the service that mounts it, that a configuration server serves it to, or whose folder holds it."""
    mounted = defaultdict(list)
    for service in services:
        for mount in sorted({mount for workload in service.workloads for mount in workload.mounts} - {"."}):
            mounted[mount].append(service)
    served = served_files(paths, services)
    files = {}
    for path in paths:
        if path in served:
            files[path] = served[path]
        elif path in mounted and reader_for(path):
            files[path] = mounted[path]
        elif is_configuration(path) and not has_compose_name(path) and not in_deployment_folder(path):
            mounting = next((mounted[above] for above in upwards(path) if above in mounted), [])
            files[path] = list(dict.fromkeys([*owners(path), *mounting]))
    return {path: users for path, users in files.items() if users}
