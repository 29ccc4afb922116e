"""Looks up what a design names: parts of the graph, routes, files and symbols."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from kb.base.progress import Progress, silently
from kb.index.catalog import Catalog
from kb.index.symbols import Symbol
from kb.query.checkouts import open_checkouts, qualified
from kb.query.system.graph import Link, System
from kb.query.system.workspace import Workspace
from kb.records.graph import WHOLE_REPOSITORY, Node
from kb.records.vocabulary import SYSTEM_KINDS
from kb.spec.citable import Citable

_WORD = re.compile(r"[^\W_]+(?:[-_][^\W_]+)*")
_LONGEST_NAME = 4
_DOCUMENTS = ("md", "markdown", "mdx", "rst", "adoc")
_FILE_NAME = re.compile(r"(?<![\w./:@#-])[\w./:@#-]*\w\.\w[\w./:#-]*")
_PARAMETER = re.compile(r"\{[^}]*\}|<[^>]*>|(?<=/):\w+")
_PLACE_IN_FILE = re.compile(r"(?::[\w.-]+|#L\d+(?:-L?\d+)?)$")
_ORDINARY = re.compile(r"(?i)(?:micro|web|self|customer|in|per|cross|inter|multi|single|\w+-to|\w+-[ao]\w*)-?service")


class Mention(NamedTuple):
    """A part of the system, as a sentence names it."""

    name: str
    start: int
    end: int
    # Several for a technology, and none for a service that the graph lacks.
    nodes: tuple[Node, ...]
    # Whether the spelling marks it as a name. `orders` may just be a word.
    is_marked: bool


class Reality:
    def __init__(self, workspace: Workspace) -> None:
        assert workspace.system
        self.workspace, self.system, self.catalog = workspace, workspace.system, workspace.system.catalog
        self.citable = Citable(self.catalog)
        self.parts = [node for node in self.system.nodes if node.kind in SYSTEM_KINDS]
        self._names: dict[str, list[Node]] = defaultdict(list)
        for node in self.parts:
            for key in {_key(name) for name in (node.name, *node.aliases)}:
                self._names[key].append(node)
        for node in self.parts:
            spellings = [f"{node.name} service", _key(node.name).removesuffix("service")]
            others = spellings if node.kind == "service" else []
            for key in map(_key, filter(None, [*others, node.technology])):
                if all(_key(one.name) != key for one in self._names[key]):
                    self._names[key].append(node)

    def part(self, name: str) -> Node | None:
        return next(iter(self._names.get(_key(name), ())), None)

    def mentions(self, text: str) -> list[Mention]:
        found: list[Mention] = []
        words = list(_WORD.finditer(text))
        for index, word in enumerate(words):
            start = word.start()
            if (found and start < found[-1].end) or text[start - 1 : start] in ("/", "."):
                continue
            for last in reversed(words[index : index + _LONGEST_NAME]):
                written, end = text[start : last.end()], last.end()
                if re.search(r"[^\w `-]", written) or re.match(r"/|\.\w", text[end : end + 2]):
                    continue
                nodes = tuple(self._names.get(_key(written), ()))
                is_code = text[start - 1 : start] == "`"
                if nodes or _is_called_a_service(written, is_code):
                    is_marked = is_code or not written.isalpha() or written.lower().endswith("service")
                    found.append(Mention(written.replace("`", ""), start, end, nodes, is_marked))
                    break
        return found

    def services_in(self, text: str) -> list[Node]:
        """Those that it names, or whose files it names."""
        mentions = self.mentions(text)
        named = [node for one in mentions for node in one.nodes if one.is_marked or _key(one.name) == _key(node.name)]
        holding = [node for path in self.files_in(text) for node in self.holders(path)]
        return list({node.id: node for node in (*named, *holding) if node.kind == "service"}.values())

    def links(self, source: Node | None = None, target: Node | None = None) -> list[Link]:
        return [
            link
            for link in self.system.links
            if (source is None or link.source.id == source.id) and (target is None or link.target.id == target.id)
        ]

    def consumers(self, service: Node) -> Iterator[Link]:
        """The edges by which others receive what it publishes."""
        for sent in (link for link in self.links(service) if link.edge.kind == "publishes"):
            for link in self.links(target=sent.target):
                topics = set(sent.edge.topics), set(link.edge.topics)
                shares_a_topic = not all(topics) or topics[0] & topics[1]
                if link.edge.kind == "consumes" and shares_a_topic and link.source.id != service.id:
                    yield link

    def routes_like(self, route: str) -> list[tuple[Node, str]]:
        """Those with its path, whatever their verb."""
        verb, _, path = _comparable(route).partition(" ")
        known = ((node, one.route) for node in self.parts for one in node.endpoints)
        ending = re.compile(rf"{'[ ./]' if verb == 'rpc' else ' '}{re.escape(path)}$")
        return [(node, name) for node, name in known if ending.search(_comparable(name))]

    @cached_property
    def files(self) -> list[str]:
        """Those of a linked checkout are called `REPO:PATH`."""
        paths = dict.fromkeys(self.catalog.code)
        for checkout in self.workspace.checkouts:
            if checkout.repository.top:
                listing = checkout.repository.git.run(
                    "ls-files", "-z", "--full-name", "-co", "--exclude-standard", ":/"
                )
                paths |= dict.fromkeys(qualified(checkout.name, path) for path in listing.split("\0") if path)
        return sorted(paths)

    @cached_property
    def sees_all_code(self) -> bool:
        repos = {node.repo for node in self.parts if node.folder}
        return bool(self.files) and not self.citable.linked.missing and all(map(self.workspace.checkouts.get, repos))

    def files_called(self, name: str) -> list[str]:
        """By its whole path, or else by its end. A line or a symbol may follow it."""
        for path in (one.removeprefix("./") for one in (name, _PLACE_IN_FILE.sub("", name))):
            namesakes = self._by_name.get(re.split("[/:]", path)[-1], [])
            ending = [one for one in namesakes if one.endswith((f"/{path}", f":{path}"))]
            if found := [path] if path in namesakes else ending:
                return found
        return []

    def has_folder(self, name: str) -> bool:
        folder = f"/{name.removeprefix('./').strip('/').replace(':', '/')}/"
        return any(folder in f"/{path.replace(':', '/')}" for path in self.files)

    def files_in(self, text: str) -> list[str]:
        """Only those that it names beyond doubt."""
        found = (self.files_called(name.rstrip(".:")) for name in _FILE_NAME.findall(text))
        return list(dict.fromkeys(paths[0] for paths in found if len(paths) == 1))

    def holders(self, file: str) -> list[Node]:
        return self.system.services_holding(*self.split(file))

    def split(self, file: str) -> tuple[str | None, str]:
        repo, _, path = file.partition(":")
        return (repo, path) if path and self.workspace.checkouts.get(repo) else (None, file)

    def symbols_in(self, file: str) -> list[Symbol]:
        repo, path = self.split(file)
        checkout = self.workspace.checkouts.get(repo)
        return checkout.symbols.symbols_in(path) if checkout else []

    def files_with(self, text: str, *patterns: str) -> list[str]:
        """The files, other than documents, that hold the text as whole words."""
        found = []
        for checkout in self.workspace.checkouts:
            repository = checkout.repository
            paths = [f":(top){one}" for one in patterns] or [":/", *(f":(top,exclude)*.{end}" for end in _DOCUMENTS)]
            search = ["grep", "-lzIF", "--full-name", *["-w"] * text[0].isalnum(), "-e", text]
            if repository.top:
                listing = repository.git.ask(*search, "--untracked", "--", *paths) or ""
                found += [qualified(checkout.name, path) for path in listing.split("\0") if path]
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.files:
            by_name[re.split("[/:]", path)[-1]].append(path)
        return dict(by_name)


@contextmanager
def open_reality(catalog: Catalog, progress: Progress = silently) -> Iterator[Reality]:
    with open_checkouts(catalog.store.repository, progress) as checkouts:
        yield Reality(Workspace(checkouts, System(catalog)))


def folder_of(service: Node) -> str:
    """With a slash at its end. Empty for a whole repository."""
    return "" if service.folder in (None, WHOLE_REPOSITORY) else f"{service.folder}/"


def _is_called_a_service(written: str, is_code: bool) -> bool:
    if is_code and re.fullmatch(r"[\w-]+` service", written):
        return True
    return bool(re.fullmatch(r"[\w-]{2,}[sS]ervice", written)) and not _ORDINARY.fullmatch(written)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _comparable(route: str) -> str:
    return _PARAMETER.sub("{}", " ".join(route.partition("?")[0].split())).casefold().rstrip("/")
