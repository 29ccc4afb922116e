"""Where each kind of file lives on the knowledge branch."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from kb.records.types import ID_PATTERN

SETTINGS = "kb.yaml"
DECISIONS = "decisions"
FACTS = "facts"
GRAPH = "graph"
LEDGER = "ledger"
MARKS = "marks"
# A topic that has no folder of its own.
CHATS = "chats"
# Any other kind of page lies in a folder of its own under facts/.
_FOLDERS = {"decision": DECISIONS, "concept": "concepts", "pattern": "patterns", "spec": "specs"}
PAGE_FOLDERS = (*_FOLDERS.values(), FACTS)
# As git takes them, from any working directory.
RECORD_PATHSPECS = tuple(f":(top){folder}" for folder in (*PAGE_FOLDERS, GRAPH))

# A commit rewrites every folder that it touches, and forges list only the first 1,000 names of one.
FLAT_FOLDER_LIMIT = 500
# Windows keeps these for devices, whatever the suffix, and git there refuses a branch that holds one.
_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


def is_record(path: str) -> bool:
    return is_page(path) or (path.startswith(f"{GRAPH}/") and path.endswith(".yaml"))


def is_page(path: str) -> bool:
    return path.partition("/")[0] in PAGE_FOLDERS and path.endswith(".md") and not path.endswith("/README.md")


def is_entry(path: str) -> bool:
    return path.startswith(f"{LEDGER}/") and path.endswith(".yaml")


def is_unit_file(path: str) -> bool:
    return is_record(path) or is_entry(path)


def is_mark(path: str) -> bool:
    return path.startswith(f"{MARKS}/") and path.endswith(".yaml")


def mark_path(topic: str) -> str:
    return f"{MARKS}/{topic}.yaml"


def stem(path: str) -> str:
    return PurePosixPath(path).stem


def beside(path: str, blob: str) -> str:
    """Another name for a file whose own is taken. It is the same in every clone."""
    return str(PurePosixPath(path).with_stem(f"{stem(path)}-{blob[:6]}"))


class Placer:
    """Names new files: directly in their folder while it is small, and in its sub-folders after that."""

    def __init__(self, existing: Iterable[str]) -> None:
        self._occupancy = Counter(path.rpartition("/")[0] for path in existing)

    def record_path(self, record_id: str, kind: str = "decision") -> str:
        return self._place(_FOLDERS.get(kind) or f"{FACTS}/{kind}", record_id, ".md")

    def node_path(self, kind: str, node_id: str) -> str:
        name = node_id.removeprefix(f"{kind}-")
        return self._place(f"{GRAPH}/{kind}", node_id if _DEVICE.fullmatch(name) else name, ".yaml")

    def entry_path(self, record_id: str) -> str:
        return self._place(LEDGER, record_id, ".yaml")

    def _place(self, folder: str, record_id: str, suffix: str) -> str:
        if not re.fullmatch(ID_PATTERN, record_id):
            raise ValueError(f"not a record id: {record_id!r}")
        if self._occupancy[folder] >= FLAT_FOLDER_LIMIT:
            folder = f"{folder}/{hashlib.sha256(record_id.encode()).hexdigest()[:2]}"
        self._occupancy[folder] += 1
        return f"{folder}/{record_id}{suffix}"
