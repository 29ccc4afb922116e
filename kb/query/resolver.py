"""Links what a chat mentions to the repository's files and symbols. A doubtful mention links to nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kb.base.repository import Repository
from kb.sources.chats.syntax import Artifact

if TYPE_CHECKING:
    from kb.index.symbols import SymbolIndex

_FRAME = re.compile(r"File \"([^\"\n]{1,300})\", line \d+(?:, in (\w+))?|(?<![^\s(])([^\s():]{1,300}\.\w{1,6}):\d+")
_FOREIGN = re.compile(r"(?:^|/)(?:node_modules|site-packages|dist-packages|pkg/mod|\.cargo|\.\.)/|^[~/]|^[A-Za-z]:/")
# One plain word, such as `run` or `Config`, is as likely to mean something else.
_DISTINCTIVE = re.compile(r"[A-Za-z\d][_.][A-Za-z_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]")


class Link(NamedTuple):
    path: str
    symbol: str = ""


class Resolver:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._definitions: dict[str, list[Link]] = {}

    def resolve(self, artifacts: Iterable[Artifact]) -> list[Link]:
        """Files first, then symbols, each once and in the order of mention."""
        files: list[Link] = []
        names: list[str] = []
        for artifact in artifacts:
            if artifact.kind == "path" and (path := self._file(artifact.text)):
                files.append(Link(path))
            elif artifact.kind == "trace":
                frames = (self._file(frame[1] or frame[3], in_trace=True) for frame in _FRAME.finditer(artifact.text))
                files += [Link(path) for path in frames if path]
            elif artifact.kind == "symbol":
                names.append(re.sub(r"^(?:self|this|cls)\.", "", re.sub("::|#", ".", artifact.text.removesuffix("()"))))
        return list(dict.fromkeys(files + self._symbols(names, {link.path for link in files})))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        git = self._repository.git
        if self._repository.top:
            paths = git.run("ls-files", "-z").split("\0")
        else:
            paths = list(self._repository.files_in(head)) if (head := self._repository.commit_of("HEAD")) else []
        by_name = defaultdict(list)
        for path in dict.fromkeys(filter(None, paths)):
            by_name[path.rpartition("/")[2]].append(path)
        return dict(by_name)

    def _file(self, mention: str, *, in_trace: bool = False) -> str | None:
        path = re.sub(r"(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)$", "", mention.removeprefix("@")).replace("\\", "/")
        if top := self._repository.top:
            path = path.removeprefix(f"{top.as_posix()}/")
        path = path.removeprefix("./")
        namesakes = self._by_name.get(path.rpartition("/")[2], [])
        if path in namesakes:
            return path
        if not _FOREIGN.search(path):
            found = [known for known in namesakes if known.endswith(f"/{path}")]
        elif in_trace and not _FOREIGN.search(path.lstrip("~/").partition("/")[2]):
            # A container or a build server keeps the code in a folder of its own.
            found = [known for known in namesakes if "/" in known and path.endswith(f"/{known}")]
        else:
            found = []
        return found[0] if len(found) == 1 else None

    def _symbols(self, names: list[str], files: set[str]) -> list[Link]:
        """A file that is mentioned beside a name settles which definition it means."""
        names = [name for name in dict.fromkeys(names) if files or _is_distinctive(name)]
        if not names or not self._repository.top or not self._by_name:
            return []
        self._look_up([name for name in names if name not in self._definitions])
        links = []
        for name in names:
            anywhere = self._definitions[name]
            found = [link for link in anywhere if link.path in files] or (anywhere if _is_distinctive(name) else [])
            if len(found) == 1:
                links += found
        return links

    def _look_up(self, names: list[str]) -> None:
        if not names:
            return
        from kb.index.symbols import open_symbols

        with open_symbols(self._repository) as index:
            for name in names:
                self._definitions[name] = self._defined(index, name)

    def _defined(self, index: "SymbolIndex", name: str) -> list[Link]:
        found = index.find(name)
        if not found and "." in name:
            # What comes first may be a module or a package.
            module, _, rest = name.partition(".")
            found = [symbol for symbol in index.find(rest) if module in re.split("[/.]", symbol.path)[-3:-1]]
        tracked = (symbol for symbol in found if symbol.path in self._by_name.get(symbol.path.rpartition("/")[2], ()))
        return list(dict.fromkeys(Link(symbol.path, symbol.name) for symbol in tracked))


def _is_distinctive(name: str) -> bool:
    return len(name) > 4 and bool(_DISTINCTIVE.search(name.strip("_")))
