"""Cargo.toml."""

from collections.abc import Iterator

from kb.sources import trees
from kb.sources.inventory.dependencies.manifest import Declared, Manifest, read_toml

_SECTIONS = {"dependencies": False, "dev-dependencies": True, "build-dependencies": True}


def _read(text: str) -> Iterator[Declared]:
    crate = read_toml(text)
    for table in (crate, *trees.mapping(crate, "target").values()):
        for section, tool in _SECTIONS.items():
            for name, details in trees.mapping(table, section).items():
                yield Declared(trees.text(details, "package") or name, tool)


MANIFESTS = (Manifest("cargo", r"Cargo\.toml", _read),)
