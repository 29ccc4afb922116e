"""Reads the names by which a source file may take code from another."""

import re
from collections.abc import Iterable

from kb.base.text import decode_text
from kb.sources.codebase import Codebase, FileReader
from kb.sources.facts import Evidence
from kb.sources.names import letters
from kb.sources.systems.settings import quote

_IMPORT = re.compile(
    r"^[ \t]*(?:(?:import|use)[ \t]*(?:\([^()]{0,3000}\)|[\w ,]{0,80}\{[^{}]{0,1000}\}.*|[ \t].*)"
    r"|from [\w.]+ import (?:\([^()]{0,1000}\)|.*)|#include.*|(?:(?:const|let|var) [^=\n]{1,200}= *)?require\w*[ (].*)",
    re.MULTILINE,
)
# These import whole namespaces, so only the use of a type shows which file is meant.
_BY_NAMESPACE = (".cs", ".java", ".kt", ".swift")
_CLIENT_TYPE = re.compile(r"\bI?([A-Z]\w{0,80}(?:Client|Proxy|Gateway|Api))\b")
_COMMENT = re.compile(r"^[ \t]*(?://|/?\*).*", re.MULTILINE)
_NAME = re.compile(r"[A-Za-z][\w-]*")


def imported_names(code: Codebase, paths: Iterable[str]) -> dict[str, Evidence]:
    files = code.each(_IMPORTS, paths)
    return {name: Evidence(path, line) for path, names in files.items() for name, line in names.items()}


def _read(path: str, data: bytes) -> dict[str, str]:
    text = _COMMENT.sub("", decode_text(data))
    found: dict[str, str] = {}
    for line in (line for statement in _IMPORT.findall(text) for line in statement.split("\n")):
        for name in _NAME.findall(line):
            found.setdefault(letters(name), quote(line, name))
    for line in text.split("\n") if path.endswith(_BY_NAMESPACE) else ():
        for name in _CLIENT_TYPE.findall(line):
            found.setdefault(letters(name), quote(line, name))
    return found


_IMPORTS = FileReader("imported-names", dict[str, str], _read)
