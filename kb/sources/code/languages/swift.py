"""Swift. A module is a target of a Swift package, or else a folder at the top."""

import re

from kb.sources.code.languages.language import Language
from kb.sources.code.languages.packages import locate_package

_TARGET = re.compile(r"(?:.*/)?(?:Sources|Tests)/([^/]+)/|([^/]+)/")


def _module_keys(path: str, package: str) -> list[str]:
    target = _TARGET.match(path)
    return [target[1] or target[2] if target else ""]


SWIFT = Language(
    family="swift",
    queries=("swift",),
    identifiers=frozenset({"simple_identifier", "type_identifier"}),
    module_keys=_module_keys,
    locate=locate_package,
    package_scope=True,
    implicit_this=True,
    constructors=("init",),
    call_method="callAsFunction",
)
