"""YAML and JSON files whose name does not say what they are."""

import re
from typing import Any

from kb.base.text import decode_text
from kb.sources.systems.formats.yaml_trees import read_documents

_DATA_FILE = re.compile(r"\.(?:ya?ml|json|template)$")
_LOCK_FILE = re.compile(r"(?:[-.]lock|shrinkwrap)\.\w+$")
# JSON writes an emoji as two of these, which YAML refuses.
_SURROGATE = re.compile(r"(?<!\\)\\u[dD][89a-fA-F]\w\w")


def is_data_file(path: str) -> bool:
    return bool(_DATA_FILE.search(path)) and not _LOCK_FILE.search(path)


def read_trees(data: bytes) -> list[Any]:
    return read_documents(_SURROGATE.sub("?", decode_text(data)))


def quote_key(key: Any) -> str:
    """The key as it is written, without the rest of its line."""
    match = re.search(rf"""["']?{re.escape(key)}["']? *:""", key.line)
    return str(match[0] if match else key)
