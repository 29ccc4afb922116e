"""The folders that hold a program or an image, whether or not anything here deploys them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources.codebase import Codebase, FileReader
from kb.sources.facts import Evidence, FoundEndpoint
from kb.sources.paths import file_name, folder_of, joined, upwards
from kb.sources.systems.deployment.skaffold import image_folders
from kb.sources.systems.formats.configuration import CONFIGURATION
from kb.sources.systems.formats.dockerfiles import DOCKERFILE, Dockerfile, is_dockerfile
from kb.sources.systems.settings import expand, quote
from kb.sources.systems.technologies import clients_in

_MANIFEST = re.compile(
    r"(?:^|/)(?:package\.json|pom\.xml|build\.gradle(?:\.kts)?|build\.sbt|go\.mod|Cargo\.toml|pyproject\.toml|setup\.py"
    r"|requirements\.(?:txt|in)|Pipfile|Gemfile|composer\.json|mix\.exs|Package\.swift|[^/]+\.[cf]sproj|Procfile"
    r"|CMakeLists\.txt)$"
)
_SPRING = re.compile(r"(?:^|/)src/main/resources/(?:config/)?(?:application|bootstrap)[\w-]*\.(?:ya?ml|properties)$")
_NAMES = {
    "package.json": r'"name"\s*:\s*"(?:@[^/"]*/)?([^"]+)"',
    "go.mod": r"(?m)^module\s+(?:\S*?/)??([^\s/]+)(?:/v\d+)?$",
    "Cargo.toml": r'(?m)^name\s*=\s*"([^"]+)"',
    "pyproject.toml": r'(?m)^name\s*=\s*"([^"]+)"',
    "pom.xml": r"<artifactId>([\w.-]+)<",
}
_RUNS = re.compile(r"Microsoft\.NET\.Sdk\.(?:Web|Worker)|^(?:web|worker):", re.MULTILINE)
# A module may name itself before its parent, or after.
_PARENT = re.compile(r"<parent>.{0,2000}?</parent>", re.DOTALL)
_REFERENCE = re.compile(r'<ProjectReference\s+Include="([^"]{1,300})"')
_MODULE = re.compile(r"</groupId>\s*<artifactId>([\w.-]+)<|\bproject\(\s*[\"'][\w:.-]*:([\w.-]+)")
_PACKAGING = re.compile(r"(?:^|/)(?:(?:src/main/)?docker|build|deploy)$")
_HEAD = 20_000


class _Manifest(Struct):
    name: str
    clients: dict[str, str]
    references: list[str]
    # The names of the Maven and Gradle modules that it depends on.
    modules: list[str]
    # Its words that say that it is run, not imported.
    runs: str


@dataclass
class Project:
    folder: str
    # The best comes first.
    names: list[str] = field(default_factory=list)
    # What it calls itself at run time, and so what service discovery knows it by.
    registered: str = ""
    has_manifest: bool = False
    dockerfile: str | None = None
    clients: dict[str, Evidence] = field(default_factory=dict)
    # The folders of the projects that are compiled into it.
    references: list[str] = field(default_factory=list)
    # The names of the Maven and Gradle modules that are.
    modules: list[str] = field(default_factory=list)
    ports: list[str] = field(default_factory=list)
    # What shows that it is run. A library has none.
    evidence: list[Evidence] = field(default_factory=list)


class Projects:
    def __init__(self, code: Codebase, paths: Sequence[str], endpoints: Sequence[FoundEndpoint]) -> None:
        self.by_folder: dict[str, Project] = {}
        self.dockerfiles: dict[str, Dockerfile] = code.each(DOCKERFILE, filter(is_dockerfile, paths))
        self.of_image = image_folders(code, paths)
        self._add_spring(code, paths)
        self._add_manifests(code, paths)
        self._add_dockerfiles()
        self._add_servers(endpoints, frozenset(paths))
        self._set_libraries_aside()
        self._inherit_clients()

    def around(self, path: str) -> Project | None:
        return next((self.by_folder[folder] for folder in upwards(path) if folder in self.by_folder), None)

    def _at(self, folder: str) -> Project:
        return self.by_folder.setdefault(folder, Project(folder))

    def _add_spring(self, code: Codebase, paths: Sequence[str]) -> None:
        for path, entries in code.each(CONFIGURATION, filter(_SPRING.search, paths)).items():
            project = self._at(_SPRING.sub("", path) or ".")
            for entry in entries:
                value = expand(entry.at(path), {}).value
                if entry.key in ("spring.application.name", "quarkus.application.name", "micronaut.application.name"):
                    if re.fullmatch(r"[\w.-]+", value):
                        project.registered = project.registered or value.lower()
                        project.evidence.append(Evidence(path, entry.line))
                elif entry.key in ("server.port", "quarkus.http.port"):
                    project.ports.append(value)

    def _add_manifests(self, code: Codebase, paths: Sequence[str]) -> None:
        for path, manifest in code.each(_MANIFESTS, filter(_MANIFEST.search, paths)).items():
            project = self._at(folder_of(path))
            project.has_manifest = True
            project.clients |= {name: Evidence(path, word) for name, word in manifest.clients.items()}
            project.references += [folder_of(joined(project.folder, other)) for other in manifest.references]
            project.modules += manifest.modules
            name = file_name(path).rpartition(".")[0] if path.endswith("proj") else manifest.name
            project.names += [name] if name else []
            project.evidence += [Evidence(path, manifest.runs)] if manifest.runs else []

    def _add_dockerfiles(self) -> None:
        for path in sorted(self.dockerfiles, key=len):
            project = self._at(_PACKAGING.sub("", folder_of(path)) or ".")
            dockerfile = self.dockerfiles[path]
            if project.dockerfile is None:
                project.dockerfile = path
                if dockerfile.starts or re.search(r"nginx|httpd|envoy|caddy|haproxy|tomcat|php", dockerfile.base):
                    project.evidence.append(Evidence(path, dockerfile.line))

    def _add_servers(self, endpoints: Sequence[FoundEndpoint], paths: frozenset[str]) -> None:
        """Routes show a server only where they are declared in code: a library may carry a copy of a contract."""
        for evidence in sorted(endpoint.evidence for endpoint in endpoints):
            in_code = evidence.path in paths and not evidence.path.endswith((".proto", ".yaml", ".yml", ".json"))
            if in_code and (project := self.around(evidence.path)) and not project.evidence:
                project.evidence.append(evidence)

    def _inherit_clients(self) -> None:
        named = {file_name(folder): project for folder, project in self.by_folder.items()}
        for project in self.by_folder.values():
            needed = list(dict.fromkeys(project.modules))
            for module in filter(None, map(named.get, needed)):
                project.clients = module.clients | project.clients
                needed += [name for name in module.modules if name not in needed]

    def _set_libraries_aside(self) -> None:
        """A module that others depend on may have routes and an application name, but has no image."""
        libraries = {name for project in self.by_folder.values() for name in project.modules}
        for project in self.by_folder.values():
            names = (*project.names, file_name(project.folder), file_name(project.folder).rpartition(".")[2])
            if not project.dockerfile and not project.ports and not libraries.isdisjoint(names):
                project.evidence.clear()


def _read_manifest(path: str, data: bytes) -> _Manifest:
    text = decode_text(data)
    pattern = _NAMES.get(file_name(path))
    name = re.search(pattern, _PARENT.sub("", text[:_HEAD], count=1)) if pattern else None
    runs = _RUNS.search(text)
    dependencies = text.partition("<dependencies>")[2] if path.endswith(".xml") else text
    # A parent that fixes its modules' versions depends on none of them.
    modules = [] if "<modules>" in text else ["".join(groups) for groups in _MODULE.findall(dependencies)]
    return _Manifest(
        name[1] if name else "", clients_in(text), _REFERENCE.findall(text), modules, quote(runs[0]) if runs else ""
    )


_MANIFESTS = FileReader("project", _Manifest, _read_manifest)
