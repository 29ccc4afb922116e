"""JavaScript and TypeScript. A module's key is its path, less its suffix."""

import posixpath
import re
from dataclasses import replace

from kb.sources.code.languages.language import FilesOf, Language, folders_above

_SUFFIX = re.compile(r"\.[cm]?[jt]sx?$")
# By a common convention, these stand for the project's own folder or its src/.
_ROOT_ALIAS = re.compile(r"^[@~]/")


def _module_keys(path: str, package: str) -> list[str]:
    return [_SUFFIX.sub("", path)]


def _locate(module: str, importer: str, files_of: FilesOf) -> str | None:
    stem, folders = _SUFFIX.sub("", module), folders_above(importer)
    if module.startswith("."):
        places = [folders[0] + stem]
    elif "/" in module:
        places = [folder + inner + _ROOT_ALIAS.sub("", stem) for folder in folders for inner in ("", "src/")]
    else:
        return None
    keys = (posixpath.normpath(place + ending) for place in places for ending in ("", "/index"))
    return next((key for key in keys if files_of(key)), None)


_SHARED = Language(
    family="javascript",
    queries=("ecmascript",),
    identifiers=frozenset({"identifier", "type_identifier", "shorthand_property_identifier"}),
    module_keys=_module_keys,
    locate=_locate,
    default_export="default",
    constructors=("constructor",),
)
JAVASCRIPT = replace(_SHARED, queries=("javascript", "ecmascript", "jsx"))
TYPESCRIPT = replace(_SHARED, queries=("typescript", "ecmascript"))
TSX = replace(_SHARED, queries=("typescript", "ecmascript", "jsx"))
