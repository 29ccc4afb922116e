"""C and C++. A file's keys are its path, and each ending of it by which an include may name it."""

import posixpath
from dataclasses import replace

from kb.sources.code.languages.language import CLASS_NAME, FilesOf, Language, folders_above, nearest


def _module_keys(path: str, package: str) -> list[str]:
    return [path, *(f"*{path.removeprefix(folder)}" for folder in folders_above(path))]


def _locate(module: str, importer: str, files_of: FilesOf) -> str | None:
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
    if files_of(beside):
        return beside
    # The include path is not known.
    candidates = nearest(files_of(f"*{module}"), importer)
    return candidates[0] if len(candidates) == 1 else None


C = Language(
    family="c",
    queries=("c",),
    identifiers=frozenset({"identifier", "type_identifier", "namespace_identifier"}),
    module_keys=_module_keys,
    locate=_locate,
    open_scopes=True,
)
CPP = replace(C, queries=("cpp", "c"), implicit_this=True, constructors=(CLASS_NAME,), call_method="operator()")
