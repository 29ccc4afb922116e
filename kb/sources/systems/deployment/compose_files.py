"""Reads one Compose file as it is written."""

import re
from typing import Any

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources import trees
from kb.sources.codebase import FileReader
from kb.sources.systems.deployment.workload import arguments
from kb.sources.systems.formats.yaml_trees import assignments, entry_of, read_documents
from kb.sources.systems.settings import Entry

_USUAL_NAME = re.compile(r"(?:^|/)[^/]*(?:compose|docker-stack)[^/]*\.ya?ml$")
_SERVICES = re.compile(rb"^services:", re.MULTILINE)
_RUNS_SOMETHING = re.compile(rb"^ +(?:image|build|extends):", re.MULTILINE)
_NOT_COMPOSE = re.compile(rb"^(?:stages|pipelines|jobs|language|apiVersion|global|steps):|\{\{", re.MULTILINE)


class ComposeService(Struct):
    line: str
    image: str
    context: str | None
    dockerfile: str
    aliases: list[str]
    environment: list[Entry]
    env_files: list[str]
    command: list[Entry]
    needs: list[Entry]
    # From the path outside the container to the one inside.
    mounts: dict[str, str]
    working_dir: str
    ports: list[str]
    # A label by which Traefik or Caddy finds the service, with that proxy's name as its key.
    routed: list[Entry]
    extends: str
    extends_file: str


class ComposeFile(Struct):
    services: dict[str, ComposeService] = {}
    includes: list[str] = []


def has_compose_name(path: str) -> bool:
    return bool(_USUAL_NAME.search(path))


def _read_any(path: str, data: bytes) -> ComposeFile:
    documents = read_documents(decode_text(data))
    top = documents[0] if documents else {}
    # The first version of the format had no `services` key.
    unwrapped = {
        name: value for name, value in trees.mapping(top).items() if trees.mapping(value).keys() & {"image", "build"}
    }
    services = trees.mapping(top, "services") or unwrapped
    return ComposeFile(
        {str(name): _service(name, value) for name, value in services.items() if not name.startswith("x-")},
        [path for item in trees.items(top, "include") for path in trees.texts(item) or trees.texts(item, "path")],
    )


def _read_if_compose(path: str, data: bytes) -> ComposeFile:
    looks_like_it = _SERVICES.search(data) and _RUNS_SOMETHING.search(data) and not _NOT_COMPOSE.search(data)
    return _read_any(path, data) if looks_like_it else ComposeFile()


def _service(name: str, service: Any) -> ComposeService:
    links = [link.partition(":")[0] for link in trees.texts(service, "links")]
    needed = trees.mapping(service, "depends_on") or trees.items(service, "depends_on")
    labels = [*assignments(trees.dig(service, "labels")), *assignments(trees.dig(service, "deploy", "labels"))]
    command = [*trees.items(service, "entrypoint"), *trees.items(service, "command")]
    return ComposeService(
        line=entry_of(name, None).line,
        image=trees.text(service, "image"),
        context=_context(service),
        dockerfile=trees.text(service, "build", "dockerfile"),
        aliases=[
            *trees.texts(service, "container_name"),
            *trees.texts(service, "hostname"),
            *(
                alias
                for network in trees.mapping(service, "networks").values()
                for alias in trees.texts(network, "aliases")
            ),
        ],
        environment=assignments(trees.dig(service, "environment")),
        env_files=[trees.text(item) or trees.text(item, "path") for item in trees.items(service, "env_file")],
        command=list(arguments(entry_of("", part) for part in command)),
        needs=[
            *(entry_of("depends_on", other) for other in needed),
            *(Entry("links", link, link) for link in links),
        ],
        mounts=dict(map(_mount, trees.items(service, "volumes"))),
        working_dir=trees.text(service, "working_dir"),
        ports=[_published(port) for port in trees.items(service, "ports")],
        routed=[
            Entry(label.key.partition(".")[0], str(name), label.line)
            for label in labels
            if re.fullmatch(r"traefik\..*\.rule|caddy\.reverse_proxy", label.key)
        ],
        extends=trees.text(service, "extends") or trees.text(service, "extends", "service"),
        extends_file=trees.text(service, "extends", "file"),
    )


def _context(service: Any) -> str | None:
    if not trees.dig(service, "build"):
        return None
    return trees.text(service, "build") or trees.text(service, "build", "context") or "."


def _mount(volume: Any) -> tuple[str, str]:
    # A colon inside `${...}` separates nothing.
    outside, inside, *_ = [*re.split(r":(?![-?+])", trees.text(volume)), ""]
    return outside or trees.text(volume, "source"), inside or trees.text(volume, "target")


def _published(port: Any) -> str:
    outside = trees.text(port).rpartition(":")[0]
    return trees.text(port, "published") or re.sub(r"^[\d.]+:", "", outside)


COMPOSE = FileReader("compose", ComposeFile, _read_any)
MAYBE_COMPOSE = FileReader("maybe-compose", ComposeFile, _read_if_compose)
