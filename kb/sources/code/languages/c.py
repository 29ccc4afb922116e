"""C and C++. A file's keys are its path, and each ending of it by which an include may name it."""

import posixpath
import re
from dataclasses import replace

from kb.sources.code.languages.language import CLASS_NAME, FilesOf, Language, folders_above, nearest

# Macros that by convention annotate a declaration, or stand alone for some. A directive is matched in order to keep it.
# The first character is matched apart from the rest, which lets the search skip ahead quickly.
_ANNOTATION = re.compile(
    rb"""[A-Z\#](?<!\w.)(?:(?<=\#)(?:.*\\\n)*.*
    |(?P<annotation>
       [A-Z0-9_]*(?:EXPORT|_API|_PUBLIC|_EXTERN|_INLINE|_CONSTEXPR|_NODISCARD|_NORETURN)(?=\s+[A-Za-z_])
     | [A-Z_]+(?:(?<=GUARDED_BY)|(?<=LOCKS_REQUIRED|LOCKS_EXCLUDED)|(?<=LOCK_FUNCTION))\([^()\n]*\)
     | [A-Z_]*_(?:NOEXCEPT|OVERRIDE|LOCKABLE)\b(?=\s*[;{:A-Z])
     | (?:(?<=Q)_OBJECT|[A-Z_]*_(?:BEGIN|END)_DECLS)\b
    )|(?P<last_on_line>[A-Z0-9]*_[A-Z0-9_]+$(?!\s*[-+*|&?:;,)<>=])))""",
    re.MULTILINE | re.VERBOSE,
)
# The grammar cannot read a brace that a condition parts from its mate.
_LINKAGE_GUARD = re.compile(rb'(#if.*__cplusplus.*)(\s+(?:extern "C"\s*\{|\}.*)\s+)(#endif)')


def _without_annotations(source: bytes) -> bytes:
    source = _LINKAGE_GUARD.sub(lambda found: b" " * len(found[1]) + found[2] + b" " * len(found[3]), source)
    return _ANNOTATION.sub(_blanked, source)


def _blanked(found: re.Match[bytes]) -> bytes:
    source, start = found.string, found.start()
    stands_alone = found["last_on_line"] and source[source.rfind(b"\n", 0, start) + 1 : start].isspace()
    return b" " * len(found[0]) if found["annotation"] or stands_alone else found[0]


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
