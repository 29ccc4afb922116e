"""The packages and tools that a repository's manifests ask for directly."""

import re

from kb.base.text import decode_text
from kb.sources.codebase import Codebase, FileReader
from kb.sources.facts import FoundDependency
from kb.sources.inventory.dependencies import bundler, cargo, composer, go, gradle, maven, npm, nuget, python, swift
from kb.sources.inventory.dependencies.catalogs import Catalogs
from kb.sources.inventory.dependencies.manifest import Declared, Manifest
from kb.sources.inventory.reading import own_paths

_ECOSYSTEMS = (bundler, cargo, composer, go, gradle, maven, npm, nuget, python, swift)
_MANIFESTS: list[Manifest] = [manifest for ecosystem in _ECOSYSTEMS for manifest in ecosystem.MANIFESTS]
MANIFEST_NAMES = f"(?:^|/)(?:{'|'.join(f'({manifest.pattern})' for manifest in _MANIFESTS)})$"
_ANY_MANIFEST = re.compile(MANIFEST_NAMES)


def find_dependencies(code: Codebase, manifests: list[str] | None = None) -> list[FoundDependency]:
    """One for each manifest and name, in that order. By default the manifests are all but those of tests."""
    catalogs = Catalogs(code)
    reader = FileReader("manifest", list[Declared], _read)
    found: dict[tuple[str, str], FoundDependency] = {}
    if manifests is None:
        manifests = own_paths(code, is_manifest)
    for path, declared in code.each(reader, manifests).items():
        ecosystem = _manifest_at(path).ecosystem
        for each in declared:
            for name in filter(None, catalogs.expand(path, each.name)):
                dependency = FoundDependency(manifest=path, ecosystem=ecosystem, name=name, tool=each.tool)
                # What the running code needs is no mere tool, even if the tests need it too.
                found.setdefault((path, name), dependency).tool &= each.tool
    return [found[key] for key in sorted(found)]


def is_manifest(path: str) -> bool:
    return bool(_ANY_MANIFEST.search(path))


def _manifest_at(path: str) -> Manifest:
    match = _ANY_MANIFEST.search(path)
    assert match and match.lastindex
    return _MANIFESTS[match.lastindex - 1]


def _read(path: str, data: bytes) -> list[Declared]:
    return sorted(set(_manifest_at(path).read(decode_text(data))))
