"""Next.js, where a file's place gives its route. Pages are not endpoints."""

import re
from collections.abc import Iterator

from kb.sources.code.grammars import language_of
from kb.sources.codebase import Codebase, FileReader
from kb.sources.inventory.endpoints.routes import ANY, VERBS, Route, spell
from kb.sources.inventory.reading import Reading, own_paths, read_all
from kb.sources.inventory.syntax.nodes import child, parts, written
from kb.sources.inventory.syntax.source import Source

_APP_ROUTE = re.compile(r"(?:^|.*?/)app/(?!(?:src/)?app/)(.*/)?route\.[jt]sx?$")
_PAGES_ROUTE = re.compile(r"(?:^|.*/)pages/(api(?:/.*?)?)(?:/index)?\.[jt]sx?$")
_DEFAULT = "default"


def file_routes(code: Codebase) -> Iterator[tuple[str, Route]]:
    paths = own_paths(code, lambda path: _APP_ROUTE.match(path) or _PAGES_ROUTE.match(path))
    for path, exports in read_all(code, FileReader("exports", Reading[tuple[str, str]], _exports), paths).items():
        for name, quote in exports:
            if name == _DEFAULT and (match := _PAGES_ROUTE.match(path)):
                yield path, Route(spell(ANY, _url_path(match[1])), None, quote)
            elif name in VERBS and (match := _APP_ROUTE.match(path)):
                yield path, Route(spell(name, _url_path(match[1] or "")), name, quote)


def _url_path(folders: str) -> str:
    without_groups = re.sub(r"\([^/]*\)/", "", folders)
    return re.sub(r"\[{1,2}(?:\.\.\.)?([^\[\]]+)\]+", r"{\1}", without_groups)


def _exports(path: str, data: bytes) -> Reading[tuple[str, str]]:
    source = Source(language_of(path) or "", data)
    exports = []
    for statement in parts(source.root):
        if statement.type != "export_statement":
            continue
        exports += [(_DEFAULT, source.quote(word)) for word in statement.children if word.type == _DEFAULT]
        for declaration in parts(statement):
            for holder in (declaration, *parts(declaration)):
                if name := child(holder, "alias", "name"):
                    names = parts(name) or [name]
                    exports += [(written(each), source.quote(each)) for each in names if written(each) in VERBS]
    return Reading(exports, source.flaw)
