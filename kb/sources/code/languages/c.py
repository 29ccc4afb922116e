"""C and C++. A file's keys are its path, and each ending of it by which an include may name it."""

import posixpath
import re
from dataclasses import replace

from kb.sources.code.languages.language import CLASS_NAME, FilesOf, Language, folders_above, nearest

# Macros that by convention only annotate a declaration. A directive is matched in order to keep it.
_ANNOTATION = re.compile(
    rb"^[ \t]*#.*"
    rb"|(\b[A-Z][A-Z0-9_]*(?:EXPORT|_API|_PUBLIC|_EXTERN|_INLINE|_CONSTEXPR|_NODISCARD|_NORETURN)(?=\s+[A-Za-z_])"
    rb"|\b[A-Z_]*(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED|LOCK_FUNCTION)\([^()\n]*\)"
    rb"|\b[A-Z][A-Z_]*_(?:NOEXCEPT|OVERRIDE|LOCKABLE)\b(?=\s*[;{:A-Z])|\bQ_OBJECT\b|\b[A-Z_]+_(?:BEGIN|END)_DECLS\b)",
    re.MULTILINE,
)


def _without_annotations(source: bytes) -> bytes:
    return _ANNOTATION.sub(lambda found: b" " * len(found[0]) if found[1] else found[0], source)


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
    simplify=_without_annotations,
)
CPP = replace(C, queries=("cpp", "c"), implicit_this=True, constructors=(CLASS_NAME,), call_method="operator()")
