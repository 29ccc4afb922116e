"""go.mod."""

import re
from collections.abc import Iterator

from kb.base.errors import Unreadable
from kb.sources.inventory.dependencies.manifest import Declared, Manifest

_MAJOR_VERSION = re.compile(r"[/.]v\d+(?=/|$)")


def _read(text: str) -> Iterator[Declared]:
    block: list[str] = []
    opened_at = 0
    for number, line in enumerate(text.split("\n"), 1):
        statement, _, comment = line.partition("//")
        match block + statement.replace("(", " (").split():
            case [directive, "("]:
                block, opened_at = [directive], number
            case [_, ")"]:
                block = []
            case ["require", module, _] if not comment.strip().startswith("indirect"):
                yield Declared(_without_version(module))
            case ["tool", package]:
                yield Declared(_without_version(package), tool=True)
    if block:
        raise Unreadable("a parenthesis is not closed", opened_at)


def _without_version(module: str) -> str:
    return _MAJOR_VERSION.sub("", module.strip('"'))


MANIFESTS = (Manifest("go", r"go\.mod", _read),)
