"""Reads the resources of a .NET Aspire app host, and the references between them."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources.codebase import Codebase, FileReader
from kb.sources.facts import Evidence
from kb.sources.names import letters
from kb.sources.paths import file_name, folder_of, joined
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.settings import Entry, quote
from kb.sources.systems.technologies import technology_named

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_SUBJECT = re.compile(r"(?:^|[{}])\s*(?:[\w<>?]+\s+(\w+)\s*=\s*)?(\w+)\s*\.")
_ADDED = re.compile(r'\.Add(\w+)(?:<(?:Projects\.)?(\w+)>)?\(\s*(?:name:\s*)?"([\w.-]+)"(?:\s*,\s*"([^"]+)")?')
_REFERENCE = re.compile(r'\.With(?:Reference\(\s*|Environment\(\s*"([^"]+)",\s*)(\w+)')
_ARGUMENT = re.compile(r"[(,]\s*()(\w+)")
_RUNS = re.compile(r"Project|Container|Dockerfile|Yarp|\w+App")
_MAX_STATEMENT = 4000


class _Resource(Struct):
    name: str
    line: str
    image: str
    project: str
    folder: str
    references: list[Entry] = []


def aspire_workloads(code: Codebase, paths: Sequence[str]) -> list[Workload]:
    projects = {letters(file_name(path).removesuffix(".csproj")): path for path in paths if path.endswith(".csproj")}
    hosts = (path for path in paths if file_name(path) in ("Program.cs", "AppHost.cs", "apphost.cs"))
    return [
        _workload(path, resource, projects)
        for path, resources in code.each(_APP_HOST, hosts).items()
        for resource in resources
    ]


def _workload(path: str, resource: _Resource, projects: dict[str, str]) -> Workload:
    workload = Workload(resource.name, [Evidence(path, resource.line)], image=resource.image)
    workload.settings = [reference.at(path) for reference in resource.references]
    if project := projects.get(letters(resource.project)):
        workload.context = folder_of(project)
    elif resource.folder:
        workload.context = joined(folder_of(path), resource.folder.removesuffix(".csproj"))
    return workload


def _read(path: str, data: bytes) -> list[_Resource]:
    if b"DistributedApplication.CreateBuilder" not in data:
        return []
    text = _STRING_OR_COMMENT.sub(lambda match: match[1] or "", decode_text(data))
    resources: list[_Resource] = []
    # A database stands for its server, and an endpoint for its service.
    variables: dict[str, _Resource] = {}
    for statement in (part.strip()[:_MAX_STATEMENT] for part in text.split(";")):
        if not (subject := _SUBJECT.search(statement)):
            continue
        resource = variables.get(subject[2])
        if resource is None and (resource := _added(statement)):
            resources.append(resource)
        if resource:
            resource.references += _references(statement, variables)
            variables[subject[1] or ""] = resource
    return resources


def _added(statement: str) -> _Resource | None:
    if not (added := _ADDED.search(statement)):
        return None
    kind, project, name, second = added.groups("")
    if technology := technology_named(kind):
        return _Resource(name, _line(statement, added), technology.name, "", "")
    image, folder = (second, "") if kind == "Container" else ("", second)
    return _Resource(name, _line(statement, added), image, project, folder) if _RUNS.fullmatch(kind) else None


def _references(statement: str, variables: dict[str, _Resource]) -> Iterator[Entry]:
    # A gateway routes to whatever it is handed.
    for reference in (_ARGUMENT if ".AddYarp(" in statement else _REFERENCE).finditer(statement):
        if target := variables.get(reference[2]):
            yield Entry(
                reference[1] or f"services__{target.name}", f"http://{target.name}", _line(statement, reference)
            )


def _line(statement: str, match: re.Match[str]) -> str:
    return quote(statement[statement.rfind("\n", 0, match.start()) + 1 :].partition("\n")[0], match[0])


_APP_HOST = FileReader("aspire", list[_Resource], _read)
