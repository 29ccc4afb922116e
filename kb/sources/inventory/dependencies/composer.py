"""composer.json."""

from kb.sources.inventory.dependencies.manifest import Declared, Manifest, named, read_json
from kb.sources.trees import mapping


def _read(text: str) -> list[Declared]:
    package = read_json(text)
    required = named(mapping(package, "require")) + named(mapping(package, "require-dev"), tool=True)
    # PHP itself and its extensions have no vendor.
    return [each for each in required if "/" in each.name]


MANIFESTS = (Manifest("composer", r"composer\.json", _read),)
