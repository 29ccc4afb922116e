"""package.json."""

import re

from kb.sources.inventory.dependencies.manifest import Declared, Manifest, read_json
from kb.sources.trees import mapping

_SECTIONS = {"dependencies": False, "peerDependencies": False, "optionalDependencies": False, "devDependencies": True}


def _read(text: str) -> list[Declared]:
    package = read_json(text)
    return [
        Declared(_installed(name, wanted), tool)
        for section, tool in _SECTIONS.items()
        for name, wanted in mapping(package, section).items()
    ]


def _installed(name: str, wanted: object) -> str:
    """`"x": "npm:left-pad@1"` installs left-pad. Yarn also writes `npm:1.2.3`, which is only a version."""
    alias = re.match(r"(?i)npm:(?!v?[\dx]+(?:\.|$))(@?\w[^@\s]*)", wanted.strip()) if isinstance(wanted, str) else None
    return alias[1] if alias else name


MANIFESTS = (Manifest("npm", r"package\.json", _read),)
