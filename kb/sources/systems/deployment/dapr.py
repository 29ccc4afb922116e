"""Reads Dapr components: the stores and brokers that services know only by a name."""

from collections.abc import Sequence

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources import trees
from kb.sources.codebase import Codebase, FileReader
from kb.sources.systems.formats.yaml_trees import entry_of, read_documents
from kb.sources.systems.settings import Entry

_CONNECTING = ("state.", "pubsub.", "bindings.", "lock.", "configuration.")
_IN_THE_SIDECAR = ("in-memory", "cron", "localstorage", "sqlite")


class DaprComponent(Struct):
    name: str
    # As in `state.redis`.
    type: str
    line: str
    settings: list[Entry]
    # The apps that may use it. With none, all may.
    scopes: list[Entry]


def dapr_components(code: Codebase, paths: Sequence[str]) -> dict[str, list[DaprComponent]]:
    return code.each(_COMPONENTS, (path for path in paths if path.endswith((".yml", ".yaml"))))


def _read(path: str, data: bytes) -> list[DaprComponent]:
    is_helm_template = "templates/" in path and b"{{" in data
    if b"dapr.io/v1" not in data or b"Component" not in data or is_helm_template:
        return []
    found = []
    for document in read_documents(decode_text(data)):
        kind = entry_of("", trees.dig(document, "spec", "type"))
        if kind.value and kind.value.startswith(_CONNECTING) and not kind.value.endswith(_IN_THE_SIDECAR):
            settings = [
                entry_of(trees.text(item, "name"), item["value"])
                for item in trees.items(document, "spec", "metadata")
                if trees.text(item, "value")
            ]
            scopes = [entry_of("", scope) for scope in trees.items(document, "scopes") if trees.text(scope)]
            found.append(
                DaprComponent(trees.text(document, "metadata", "name"), kind.value, kind.line, settings, scopes)
            )
    return [component for component in found if component.name]


_COMPONENTS = FileReader("dapr", list[DaprComponent], _read)
