"""Works out which code a person means: a file, a folder, a line or a symbol."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kb.base.errors import KbError, Unreadable
from kb.base.limits import MAX_CODE_BYTES
from kb.base.progress import Progress
from kb.base.text import decode_text
from kb.index.catalog import Catalog
from kb.index.symbols import open_symbols
from kb.query.calls import NoSuchSymbol, symbols_named
from kb.sources.code.grammars import language_of

_WITH_LINES = re.compile(r"(?P<path>.+?):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})|:\d+)?")


class Place(NamedTuple):
    # From the top of the repository. A folder ends with a slash.
    path: str
    lines: range | None = None


class Code:
    """The files as they are now: in the working tree, or in a bare repository on the source branch."""

    def __init__(self, catalog: Catalog, folder: Path, progress: Progress) -> None:
        self._catalog, self._progress = catalog, progress
        self._repository = catalog.store.repository
        self._top = self._repository.top
        self._folder = folder.resolve()
        self.notes: list[str] = []

    def places(self, target: str) -> list[Place]:
        if not target.strip():
            raise KbError("Name a file, a folder or a symbol.")
        if place := self._existing(target):
            return [place]
        if found := _WITH_LINES.fullmatch(target):
            lines = range(int(found["first"]), int(found["last"] or found["first"]) + 1)
            if not lines or not lines.start:
                raise KbError(f"{target} names no line.", "Lines count from 1, as in PATH:12 or PATH:12-20.")
            return [Place((self._existing(found["path"]) or self._planned(found["path"])).path, lines)]
        if self._top and (":" in target or not ("/" in target or language_of(target))):
            try:
                return self._symbols(target)
            except NoSuchSymbol as error:
                if ":" in target:
                    raise
                self.notes += [f"{error.message} It was taken for a path. {' '.join(error.hints)}"]
        return [self._planned(target)]

    def files_in(self, folder: str) -> list[str]:
        prefix = folder.removeprefix("/")
        if self._top is None:
            return [path for path in self._catalog.code if path.startswith(prefix)]
        options = ("-z", "--cached", "--others", "--exclude-standard", "--deduplicate")
        listing = self._repository.git.run("ls-files", *options, "--", f":(literal){prefix or '.'}")
        return [path for path in listing.split("\0") if path]

    def text_of(self, path: str) -> str:
        """Empty for what is not there, and for a link. Raises `Unreadable`."""
        if self._top is None:
            blob = self._catalog.code.get(path)
            return decode_text(self._catalog.store.objects.read(blob, MAX_CODE_BYTES)) if blob else ""
        file = self._top / path
        try:
            if not file.is_file() or file.resolve() != file:
                return ""
            if file.stat().st_size > MAX_CODE_BYTES:
                raise Unreadable(f"the file is larger than {MAX_CODE_BYTES // 1024:,} KiB")
            return decode_text(file.read_bytes())
        except OSError as error:
            raise Unreadable(f"the file cannot be opened: {error.strerror}") from error

    def _existing(self, name: str) -> Place | None:
        """kb prints paths from the top, so one that is only found from there is taken too."""
        for path in self._readings(name):
            if self._top and os.path.lexists(self._top / path):
                return Place(f"{path}/" if (self._top / path).is_dir() else path)
            if not self._top and (path in self._catalog.code or self.files_in(f"{path}/")):
                return Place(path if path in self._catalog.code else f"{path}/")
        return None

    def _planned(self, name: str) -> Place:
        path = next(self._readings(name), None)
        if path is None:
            raise KbError(f"{name} is outside this repository.", "Name another repository with `kb -C DIR`.")
        self.notes.append(f"{path} does not exist yet.")
        # With no suffix it may become either, and all that covers a file of that name covers such a folder.
        return Place(f"{path}/" if name.endswith("/") or "." not in path.rpartition("/")[2] else path)

    def _readings(self, name: str) -> Iterator[str]:
        top = self._top or self._folder
        for base in (self._folder,) if name.startswith(("./", "../")) else (self._folder, top):
            given = Path(os.path.normpath(base / name))
            inside = next((one for one in (given, Path(os.path.realpath(given))) if one.is_relative_to(top)), None)
            if inside:
                yield "" if inside == top else inside.relative_to(top).as_posix()

    def _symbols(self, target: str) -> list[Place]:
        path, colon, name = target.rpartition(":")
        if colon and (file := self._existing(path) if path else None):
            target = f"{file.path}:{name}"
        with open_symbols(self._repository, self._progress) as index:
            return [Place(one.path, range(one.line, one.end_line + 1)) for one in symbols_named(index, target)]
