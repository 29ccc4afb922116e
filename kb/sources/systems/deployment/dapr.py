"""Reads Dapr components: the stores and brokers that services know only by a name."""

from collections.abc import Sequence

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources.codebase import Codebase, FileReader
from kb.sources.systems.formats import yaml_trees as tree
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
    for document in tree.read_documents(decode_text(data)):
        kind = tree.entry("", tree.dig(document, "spec", "type"))
        if kind.value and kind.value.startswith(_CONNECTING) and not kind.value.endswith(_IN_THE_SIDECAR):
            settings = [
                tree.entry(tree.text(item, "name"), item["value"])
                for item in tree.items(document, "spec", "metadata")
                if tree.text(item, "value")
            ]
            scopes = [tree.entry("", scope) for scope in tree.items(document, "scopes") if tree.text(scope)]
            found.append(
                DaprComponent(tree.text(document, "metadata", "name"), kind.value, kind.line, settings, scopes)
            )
    return [component for component in found if component.name]


_COMPONENTS = FileReader("dapr", list[DaprComponent], _read)
