"""Turns the paths that a decision names into the code that it applies to."""

import posixpath
from collections.abc import Iterable
from collections.abc import Set as AbstractSet

from kb.sources.documents.names import name_of
from kb.sources.documents.paths import extension, folder_of, is_document

_MAX_PATTERNS = 8
_ILLUSTRATIONS = frozenset(
    (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".drawio", ".puml", ".mmd", ".excalidraw")
)
_DOCUMENTATION = frozenset(("doc", "docs", "documentation", "images", "img"))


def applies_to(
    document: str, named: Iterable[str], paths: AbstractSet[str], record_folders: AbstractSet[str]
) -> tuple[str, ...]:
    """`record_folders` are those that hold one record and its attachments."""
    found = dict.fromkeys(filter(None, (_existing(document, name, paths) for name in named)))
    kept = [path for path in found if _is_code(document, path) and f"{folder_of(path)}/" not in record_folders]
    # "src/" beside "src/orders/" is only the way to it.
    narrowest = [
        path for path in kept if not any(other != path and other.startswith(path) for other in kept if path[-1] == "/")
    ]
    return tuple(sorted(path + "**" if path.endswith("/") else path for path in narrowest[:_MAX_PATTERNS]))


def _existing(document: str, name: str, paths: AbstractSet[str]) -> str | None:
    """A name may start from the document, from the root, or from a folder between them, as in a monorepo."""
    if "*" in name:
        name = folder_of(name.partition("*")[0])
    if not name.strip("./"):
        return None
    base = folder_of(document)
    if name.startswith("../"):
        base, name = "", posixpath.normpath(posixpath.join(base, name))
    name = name.removeprefix("./").strip("/")
    while True:
        path = f"{base}/{name}" if base else name
        if path in paths or (path := f"{path}/") in paths:
            return path
        if not base:
            return None
        base = folder_of(base)


def _is_code(document: str, path: str) -> bool:
    if is_document(path) or extension(path) in _ILLUSTRATIONS:
        return False
    # What lies beside a numbered record is its attachment, but a lone DECISIONS.md may lie among the code.
    is_attachment = "/" in document and path.startswith(f"{folder_of(document)}/") and name_of(document).is_serial
    return not is_attachment and _DOCUMENTATION.isdisjoint(path.lower().split("/")[:-1])
