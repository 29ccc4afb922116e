"""The two pieces of work that are done for each file, perhaps in another process. Their results are ready to store."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec import DecodeError, msgpack

from kb.base.errors import Unreadable
from kb.index.symbols.contents import SYNTAX_ERROR, blob_id, read_code
from kb.index.symbols.database import Damaged
from kb.index.symbols.worktree import UNSURE, is_manifest, storable
from kb.sources.code.extraction import outline_of
from kb.sources.code.grammars import MissingParser
from kb.sources.code.languages import entry_for
from kb.sources.code.outline import Bindings, Reference
from kb.sources.code.resolution import links_of
from kb.sources.code.resolution.project import Project, directory_key, directory_keys
from kb.sources.code.source import as_source
from kb.sources.ownership import says_it_is_generated

T = TypeVar("T")
Rows = list[tuple[Any, ...]]
KEY_SEPARATOR = "\0"
# A key leads to its own file, unless this and a value follow it.
VALUE_SEPARATOR = "\1"


class FileRow(NamedTuple):
    path: str
    stamp: str
    hash: str = ""
    family: str | None = None
    problem: str | None = None
    problem_line: int | None = None
    keys: str = ""


class Outlined(NamedTuple):
    file: FileRow
    symbols: Rows
    # The encoded bindings and references.
    outline: tuple[bytes, bytes] | None = None


def outline_file(top: Path, stamped: tuple[str, str]) -> Outlined:
    path, stamp = stamped
    try:
        data = read_code(top, path, stamp)
        if is_manifest(path):
            return Outlined(FileRow(path, stamp, blob_id(data), keys=_manifest_keys(path, data)), [])
        if says_it_is_generated(data):
            return Outlined(FileRow(path, stamp), [])
        outline = outline_of(path, as_source(data))
    except Unreadable as error:
        stamp = UNSURE if isinstance(error, MissingParser) else stamp
        return Outlined(FileRow(storable(path), stamp, problem=error.message, problem_line=error.line), [])
    problem = SYNTAX_ERROR if outline.error_line else None
    keys = KEY_SEPARATOR.join(directory_keys(path, outline))
    return Outlined(
        FileRow(path, stamp, blob_id(data), entry_for(path).family, problem, outline.error_line, keys),
        [(*symbol, symbol.name.rpartition(".")[2]) for symbol in outline.symbols],
        (msgpack.encode(outline.bindings), msgpack.encode(outline.references)),
    )


def _manifest_keys(path: str, data: bytes) -> str:
    from kb.sources.code.manifests import statements_of

    language, statements = statements_of(path, data)
    return KEY_SEPARATOR.join(
        directory_key(language.family, key) + VALUE_SEPARATOR + value
        for key, value in statements
        if (key + value).isprintable()
    )


class Linker:
    """Gives a file's rows of `links` and of `reads`."""

    def __init__(self, encoded_bindings: Callable[[str], bytes], directory: Mapping[str, Sequence[str]]) -> None:
        self._encoded_bindings = encoded_bindings
        self._directory = directory
        self._bindings: dict[str, Bindings] = {}

    def __call__(self, file: tuple[str, bytes]) -> tuple[Rows, Rows]:
        path, references = file
        project = Project(path, self._bindings_of, self._directory)
        links = links_of(path, decode(references, list[Reference]), project)
        reads: Rows = [(path, origin, msgpack.encode(keys)) for origin, keys in project.reads.items()]
        return list(map(tuple, links)), reads

    def _bindings_of(self, path: str) -> Bindings:
        if path not in self._bindings:
            self._bindings[path] = decode(self._encoded_bindings(path), Bindings)
        return self._bindings[path]


def decode(data: bytes, kind: type[T]) -> T:
    try:
        return msgpack.decode(data, type=kind)
    except (DecodeError, UnicodeDecodeError, TypeError) as error:
        raise Damaged from error
