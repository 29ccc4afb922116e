"""package.json."""

from kb.sources.inventory.dependencies.manifest import Declared, Manifest, named, read_json
from kb.sources.systems.formats.yaml_trees import mapping

_SECTIONS = {"dependencies": False, "peerDependencies": False, "optionalDependencies": False, "devDependencies": True}


def _read(text: str) -> list[Declared]:
    package = read_json(text)
    return [each for section, tool in _SECTIONS.items() for each in named(mapping(package, section), tool=tool)]


MANIFESTS = (Manifest("npm", r"package\.json", _read),)
