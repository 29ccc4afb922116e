"""Gradle's version catalogs, which say what an accessor such as `libs.ktor.core` stands for."""

import re
from pathlib import PurePosixPath
from typing import Any

from kb.base.text import decode_text
from kb.sources.codebase import Codebase, FileReader
from kb.sources.inventory.dependencies.manifest import read_toml
from kb.sources.inventory.reading import own_paths
from kb.sources.trees import mapping, text, texts

_SUFFIX = ".versions.toml"
_ACCESSOR = re.compile(r"(\w*[lL]ibs)\.([\w.]+)")


class Catalogs:
    def __init__(self, code: Codebase) -> None:
        reader = FileReader("version-catalog", dict[str, list[str]], _read)
        self._catalogs = code.each(reader, own_paths(code, lambda path: path.endswith(_SUFFIX)))

    def expand(self, script: str, name: str) -> list[str]:
        """What the nearest catalog gives for an accessor. Any other name stands for itself."""
        accessor = _ACCESSOR.fullmatch(name) if ".gradle" in script else None
        if not accessor:
            return [name]
        places = (str(folder / "gradle" / f"{accessor[1]}{_SUFFIX}") for folder in PurePosixPath(script).parents)
        return next((self._catalogs[place].get(accessor[2], []) for place in places if place in self._catalogs), [])


def _read(_path: str, data: bytes) -> dict[str, list[str]]:
    catalog = read_toml(decode_text(data))
    names = {_dotted(alias): [_library(entry)] for alias, entry in mapping(catalog, "libraries").items()}
    for alias, members in mapping(catalog, "bundles").items():
        names[f"bundles.{_dotted(alias)}"] = [name for each in texts(members) for name in names.get(_dotted(each), [])]
    for alias, entry in mapping(catalog, "plugins").items():
        names[f"plugins.{_dotted(alias)}"] = [text(entry, "id") or text(entry).partition(":")[0]]
    return names


def _library(entry: Any) -> str:
    coordinates = text(entry) or text(entry, "module") or f"{text(entry, 'group')}:{text(entry, 'name')}"
    return ":".join(coordinates.split(":")[:2])


def _dotted(alias: str) -> str:
    return re.sub(r"[-_]", ".", alias)
