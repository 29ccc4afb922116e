"""Reads one Compose file as it is written."""

import re
from typing import Any

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources.codebase import FileReader
from kb.sources.systems.deployment.workload import arguments
from kb.sources.systems.formats import yaml_trees as tree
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
    documents = tree.read_documents(decode_text(data))
    top = documents[0] if documents else {}
    # The first version of the format had no `services` key.
    unwrapped = {
        name: value for name, value in tree.mapping(top).items() if tree.mapping(value).keys() & {"image", "build"}
    }
    services = tree.mapping(top, "services") or unwrapped
    return ComposeFile(
        {str(name): _service(name, value) for name, value in services.items() if not name.startswith("x-")},
        [path for item in tree.items(top, "include") for path in tree.texts(item) or tree.texts(item, "path")],
    )


def _read_if_compose(path: str, data: bytes) -> ComposeFile:
    looks_like_it = _SERVICES.search(data) and _RUNS_SOMETHING.search(data) and not _NOT_COMPOSE.search(data)
    return _read_any(path, data) if looks_like_it else ComposeFile()


def _service(name: str, service: Any) -> ComposeService:
    links = [link.partition(":")[0] for link in tree.texts(service, "links")]
    needed = tree.mapping(service, "depends_on") or tree.items(service, "depends_on")
    labels = [*tree.assignments(tree.dig(service, "labels")), *tree.assignments(tree.dig(service, "deploy", "labels"))]
    command = [*tree.items(service, "entrypoint"), *tree.items(service, "command")]
    return ComposeService(
        line=tree.entry(name, None).line,
        image=tree.text(service, "image"),
        context=_context(service),
        dockerfile=tree.text(service, "build", "dockerfile"),
        aliases=[
            *tree.texts(service, "container_name"),
            *tree.texts(service, "hostname"),
            *(
                alias
                for network in tree.mapping(service, "networks").values()
                for alias in tree.texts(network, "aliases")
            ),
        ],
        environment=tree.assignments(tree.dig(service, "environment")),
        env_files=[tree.text(item) or tree.text(item, "path") for item in tree.items(service, "env_file")],
        command=list(arguments(tree.entry("", part) for part in command)),
        needs=[
            *(tree.entry("depends_on", other) for other in needed),
            *(Entry("links", link, link) for link in links),
        ],
        mounts=dict(map(_mount, tree.items(service, "volumes"))),
        working_dir=tree.text(service, "working_dir"),
        ports=[_published(port) for port in tree.items(service, "ports")],
        routed=[
            Entry(label.key.partition(".")[0], str(name), label.line)
            for label in labels
            if re.fullmatch(r"traefik\..*\.rule|caddy\.reverse_proxy", label.key)
        ],
        extends=tree.text(service, "extends") or tree.text(service, "extends", "service"),
        extends_file=tree.text(service, "extends", "file"),
    )


def _context(service: Any) -> str | None:
    if not tree.dig(service, "build"):
        return None
    return tree.text(service, "build") or tree.text(service, "build", "context") or "."


def _mount(volume: Any) -> tuple[str, str]:
    # A colon inside `${...}` separates nothing.
    outside, inside, *_ = [*re.split(r":(?![-?+])", tree.text(volume)), ""]
    return outside or tree.text(volume, "source"), inside or tree.text(volume, "target")


def _published(port: Any) -> str:
    outside = tree.text(port).rpartition(":")[0]
    return tree.text(port, "published") or re.sub(r"^[\d.]+:", "", outside)


COMPOSE = FileReader("compose", ComposeFile, _read_any)
MAYBE_COMPOSE = FileReader("maybe-compose", ComposeFile, _read_if_compose)
