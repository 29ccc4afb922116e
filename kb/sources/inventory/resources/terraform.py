"""Terraform's resources. A folder is a module, and values are followed through locals, variables and outputs."""

import posixpath
import re
from collections.abc import Iterator

from kb.sources.codebase import Codebase, FileReader
from kb.sources.inventory.reading import Reading, own_paths, read_all
from kb.sources.inventory.resources.parts import Part, Placed, Reference
from kb.sources.inventory.resources.terraform_files import Block, read_blocks

_CLOUD_TYPE = re.compile(r"(?:aws|awscc|azurerm|azuread|azapi|google)_")
_CLOUD_MODULE = re.compile(r"[\w-]+/[\w-]+/(?:aws|azurerm|azure|google)(?://[\w/-]+)?")

# The folder of each local module, by the address of the block that calls it.
_Modules = dict[str, str]


def terraform_parts(code: Codebase) -> Iterator[Placed]:
    paths = own_paths(code, lambda path: path.endswith((".tf", ".tofu")))
    files = read_all(code, FileReader("terraform", Reading[Block], read_blocks), paths)
    blocks = [(path, posixpath.dirname(path), block) for path, blocks in files.items() for block in blocks]
    modules = {
        _address(folder, *block.header): posixpath.join(folder, block.source)
        for _, folder, block in blocks
        if block.header[0] == "module" and block.source.startswith(".")
    }
    for path, folder, block in blocks:
        yield from (Placed(path, part) for part in _parts(folder, block, modules))


def _parts(folder: str, block: Block, modules: _Modules) -> list[Part]:
    references = [Reference(each.key, _target(folder, each.target, modules), each.quote) for each in block.references]
    address = _address(folder, *block.header)
    match block.header:
        case ["resource", kind, name]:
            technology = kind if _CLOUD_TYPE.match(kind) else None
            return [Part(_address(folder, kind, name), technology, block.quote, references)]
        case ["locals"]:
            return [Part(_address(folder, "local", each.key), None, block.quote, [each]) for each in references]
        case ["module", _] if address in modules:
            return [Part(_address(modules[address], "var", each.key), None, block.quote, [each]) for each in references]
        case ["module", _] if _CLOUD_MODULE.fullmatch(block.source):
            return [Part(address, block.source, block.quote, references)]
    return [Part(address, None, block.quote, references)]


def _target(folder: str, traversal: str, modules: _Modules) -> str:
    words = traversal.split(".")
    address = _address(folder, *words[: 3 if words[0] == "data" else 2])
    return _address(modules[address], "output", *words[2:3]) if address in modules else address


def _address(folder: str, *words: str) -> str:
    return posixpath.normpath(posixpath.join(folder, ".".join(words)))
