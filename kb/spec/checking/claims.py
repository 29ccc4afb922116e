"""Finds what a design says is there, and is not. What it calls new anywhere is no claim."""

import difflib
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from kb.sources.code.grammars import language_of
from kb.spec.checking.draft import PROPOSING
from kb.spec.checking.edges import is_diagram
from kb.spec.checking.finding import Finding
from kb.spec.checking.proposals import Proposals
from kb.spec.checking.reality import Mention

ROUTE = re.compile(r"\b(?:(?:GET|POST|PUT|PATCH|DELETE) /(?:[\w/{}<>:.*-]*[\w/}>*])?|RPC [\w.]+/\w+)")
_CODE = re.compile(r"`([^`\n]{1,200})`")
_FILE = re.compile(r"(?:[\w-]+:)?[\w./@-]+?\.(\w{1,6})(?::[\w.-]+)?")
_OTHER_FILES = ("proto", "yaml", "yml", "json", "sql", "toml", "tf", "html", "md", "xml")
_SYMBOL = re.compile(r"[A-Za-z_]\w*(?:\.\w+)*(?:\(\))?")
_DISTINCTIVE = re.compile(r"[a-z\d][A-Z]|[a-z]_[a-z]|\(\)$")
_NOUN = r"(?:(?:the|a|an|file|function|method|class|route|endpoint|handler|service|module|called|named|in) )*"
_EXISTING = re.compile(rf"(?i)\b(?:existing|modif(?:y|ies)|edits?|extends?|reuses?|changes?|updates?) {_NOUN}`?$")
_COMING = re.compile(
    rf"(?i)\b(?:new|add(?:s|ing)?|creates?|introduces?|gains?|renam\w+ \S+ to) (?:\w+[,:]? ){{0,2}}{_NOUN}`?$"
)
_MARKED_NEW = re.compile(
    r"(?i)`?(?: \w+)? \((?:new|proposed|planned)\b|`?(?: \w+)? (?:is new|will be (?:added|created))"
)
_RESCAN = "If the graph is behind the code, run `kb scan`, or correct it with `kb edit`."


class Claims:
    def __init__(self, proposals: Proposals) -> None:
        self._proposals, self._reality = proposals, proposals.reality

    def false_ones(self) -> Iterator[Finding]:
        present = set(self._proposals.present)
        for sentence in (*present, *self._proposals.proposed):
            for start, name in self._names(sentence.text):
                is_claimed = sentence in present or _EXISTING.search(sentence.text[:start])
                if is_claimed and name not in self._new:
                    yield from self._missing(name, sentence.line)
        for line, edge in self._proposals.present_edges:
            ends = (edge.source, edge.target)
            for end in (end for end in ends if not end.nodes and end.name not in self._new):
                yield from self._missing_service(end.name, line)
            if all(end.nodes for end in ends) and _was_read(edge.source) and not self._proposals.exists(edge):
                yield Finding(line, "unknown-edge", f"The graph has no edge {edge}.", _RESCAN)

    def _names(self, text: str) -> Iterator[tuple[int, str]]:
        yield from ((found.start(), found[0]) for found in ROUTE.finditer(text))
        yield from ((found.start(1), found[1]) for found in _CODE.finditer(text) if " " not in found[1])
        yield from ((one.start, one.name) for one in self._reality.mentions(text) if not one.nodes)

    @cached_property
    def _new(self) -> set[str]:
        draft = self._proposals.draft
        drawn = (one for one in draft.passages if one.role in PROPOSING and is_diagram(one.text))
        return {
            name
            for text in (*(one.text for one in draft.sentences), *(one.text for one in drawn))
            for start, name in self._names(text)
            if (_COMING.search(text[:start]) and not re.search(r"\b(?:to|in|of|existing) (?:the )?`?$", text[:start]))
            or _MARKED_NEW.match(text, start + len(name))
        }

    def _missing(self, name: str, line: int) -> Iterator[Finding]:
        reality = self._reality
        if ROUTE.fullmatch(name):
            yield from self._missing_route(name, line)
        elif reality.part(name) or reality.system.find(name) or name in reality.catalog.snapshot.units:
            return
        elif re.fullmatch(r"[\w -]+[sS]ervice", name):
            yield from self._missing_service(name, line)
        elif not reality.sees_all_code:
            return
        elif self._is_path(name):
            if not (reality.files_called(name) or reality.has_folder(name) or reality.files_with(name)):
                near = difflib.get_close_matches(name, reality.files, n=1, cutoff=0.8)
                yield Finding(line, "unknown-file", f"There is no file {name}.", _meant(near))
        elif _SYMBOL.fullmatch(name) and _DISTINCTIVE.search(name):
            last = name.removesuffix("()").rpartition(".")[2]
            if not reality.files_with(last):
                near = difflib.get_close_matches(
                    name, reality.workspace.checkouts.own.symbols.names(), n=1, cutoff=0.75
                )
                yield Finding(line, "unknown-symbol", f"The code has nothing called {name}.", _meant(near))

    def _is_path(self, name: str) -> bool:
        """`application/json` and `Node.js` are none."""
        if found := _FILE.fullmatch(name):
            is_source = language_of(f"file.{found[1]}") or found[1] in _OTHER_FILES
            return bool(is_source) and not re.match(r"/|[A-Z]\w+\.js$", name)
        top = name.partition("/")[0]
        return bool(re.fullmatch(r"[\w.-]+/[\w./-]+", name)) and any(
            one.startswith(f"{top}/") for one in self._reality.files
        )

    def _missing_service(self, name: str, line: int) -> Iterator[Finding]:
        """A class may be called a service too."""
        if self._reality.parts and not self._reality.files_with(name.removesuffix(" service")):
            near = difflib.get_close_matches(name, [one.name for one in self._reality.parts], n=1, cutoff=0.85)
            yield Finding(line, "unknown-service", f"The graph has no service {name}.", _meant(near) or _RESCAN)

    def _missing_route(self, route: str, line: int) -> Iterator[Finding]:
        verb, _, path = route.partition(" ")
        like = [name for _, name in self._reality.routes_like(route)]
        known = [one.route for node in self._reality.parts for one in node.endpoints]
        if not known or "*" in path or any(name.partition(" ")[0] in (verb, "ANY") for name in like):
            return
        # The graph misses some routes, and those of outside systems.
        fixed = path.rpartition("/")[2] if verb == "RPC" else re.split("[{<:]", path)[0].rstrip("/")
        if like or (fixed and self._reality.sees_all_code and not self._reality.files_with(fixed)):
            near = like or difflib.get_close_matches(route, known, n=1, cutoff=0.75)
            yield Finding(line, "unknown-route", f"No service has the route {route}.", _meant(near) or _RESCAN)


def _was_read(source: Mention) -> bool:
    """Of a service whose code kb has not read, it cannot know every edge."""
    return any(node.folder or node.edges for node in source.nodes if node.kind == "service")


def _meant(near: Iterable[str]) -> str:
    return next((f"Did you mean {one}?" for one in near), "")
