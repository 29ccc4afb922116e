"""What build files say about imports. Each statement is a key and a value, which a language's entry can look up."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

from kb.base.errors import Unreadable
from kb.base.text import decode_text
from kb.sources.code.languages import go, javascript, rust
from kb.sources.code.languages.language import Language

Statement = tuple[str, str]

# One that is never closed is taken too, or each quote in it would begin a new search.
_STRING = r'("(?:\\.|[^"\\\n])*+"?)'
_JSON_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")
_GO_MODULE = re.compile(r'^[ \t]*module\s+(?:\(\s*)?["`]?([^\s"`]+)', re.MULTILINE)


def statements_of(path: str, data: bytes) -> tuple[Language, list[Statement]]:
    language, read = _READERS.get(posixpath.basename(path), (javascript.TYPESCRIPT, _compiler_settings))
    try:
        return language, list(read(path, decode_text(data)))
    except (ValueError, RecursionError) as error:
        message = "the file is malformed, so imports that rely on it may be missed"
        raise Unreadable(message, getattr(error, "lineno", 1)) from error


def _compiler_settings(path: str, text: str) -> Iterator[Statement]:
    settings, folder = _json_with_comments(text), posixpath.dirname(path)
    options = _table(settings.get("compilerOptions"))
    yield javascript.setting(path, "exists"), path
    for name in _texts(settings.get("extends")):
        if name.startswith("."):
            yield javascript.setting(path, "extends"), _joined(folder, name.removesuffix(".json") + ".json")
    for name in _texts(settings.get("references")):
        file = name if name.endswith(".json") else f"{name}/tsconfig.json"
        if posixpath.dirname(reference := _joined(folder, file)) == folder:
            yield javascript.setting(path, "references"), reference
    for base in _texts(options.get("baseUrl")):
        yield javascript.setting(path, "baseUrl"), _joined(folder, base)
    for pattern, targets in _table(options.get("paths")).items():
        yield javascript.setting(path, "paths"), pattern
        yield from ((javascript.setting(path, f"paths {pattern}"), target) for target in _texts(targets))


def _npm_package(path: str, text: str) -> Iterator[Statement]:
    package = _json_with_comments(text)
    if not isinstance(name := package.get("name"), str):
        return
    yield javascript.package_named(name), path
    exports = _table(package.get("exports"))
    if not any(pattern.startswith(".") for pattern in exports):
        exports = {".": [package.get(field) for field in ("exports", "source", "module", "main")]}
    for pattern, targets in exports.items():
        yield javascript.setting(path, "exports"), pattern
        yield from ((javascript.setting(path, f"exports {pattern}"), target) for target in _texts(targets))


def _go_module(path: str, text: str) -> Iterator[Statement]:
    # With no module line, the file only keeps its folder out of the module above.
    if module := _GO_MODULE.search(text):
        yield go.module_named(module[1]), path
        yield go.module_in(path.removesuffix("go.mod")), module[1]


def _crate(path: str, text: str) -> Iterator[Statement]:
    crate = tomllib.loads(text)
    library = _table(crate.get("lib"))
    for name in _texts(library.get("name") or _table(crate.get("package")).get("name")):
        root = next(_texts(library.get("path")), "src/lib.rs")
        yield rust.crate_named(name.replace("-", "_")), _joined(posixpath.dirname(path), root)


def _json_with_comments(text: str) -> dict[str, Any]:
    text = _JSON_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return _table(json.loads(_LAST_COMMA.sub(lambda found: found[1] or "", text).rstrip() or "{}"))


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _texts(value: object) -> Iterator[str]:
    """All the strings in a value, however they are nested."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


_READERS: dict[str, tuple[Language, Callable[[str, str], Iterator[Statement]]]] = {
    "package.json": (javascript.TYPESCRIPT, _npm_package),
    "go.mod": (go.GO, _go_module),
    "Cargo.toml": (rust.RUST, _crate),
}
