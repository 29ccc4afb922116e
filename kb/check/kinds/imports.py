"""`forbid_import`: a module, or anything inside it. A file is parsed only if it spells the module's last word."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from kb.base.errors import Unreadable
from kb.base.limits import MAX_CODE_BYTES
from kb.check.change import Change
from kb.check.rules import Rulebook
from kb.check.trial import Match, Text, Trial, try_on_files
from kb.sources.code.grammars import language_of, load_language, parse

if TYPE_CHECKING:
    import tree_sitter

WITH_SCRIPTS = (".vue", ".svelte")
_LOOKS_LIKE_AN_IMPORT = r"^\W*(?:import|from|use|using|include|export)\b|\brequire"


def examine(trials: list[Trial], change: Change, book: Rulebook) -> None:
    try_on_files(trials, change, _language, lambda text, trial: _search(text, trial, thorough=change.mode == "all"))


def _language(path: str) -> str | None:
    return "typescript" if path.endswith(WITH_SCRIPTS) else language_of(path)


def _search(text: Text, trial: Trial, *, thorough: bool) -> Iterator[Match]:
    language, target = _language(text.path) or "", trial.rule.target
    if thorough:
        # A full check says that a parser is missing before the day on which it is needed.
        load_language(language)
    word = re.findall(r"\w+", target)[-1].encode()
    if word not in text.data:
        return
    from kb.check.kinds.import_syntax import imported_at, segments

    if len(text.data) > MAX_CODE_BYTES:
        raise Unreadable("the file is too large to parse")
    text.kept = text.kept or parse(language, scripts_in(text.data) if text.path.endswith(WITH_SCRIPTS) else text.data)
    wanted, seen = segments(target.rstrip("*"), language), set()
    wanted[-1] += "*" * (target.endswith("*") and target.rstrip("*").endswith(wanted[-1]))
    for found in re.finditer(re.escape(word), text.data):
        node = text.kept.root_node.descendant_for_byte_range(found.start(), found.end())
        if (line := text.line_at(found.start())) in seen:
            continue
        imported = imported_at(language, node, text.path, text.data, wanted)
        if imported and _is_inside(imported.segments, wanted, relative=imported.relative):
            seen.add(line)
            yield text.match(line)
        elif not imported and _is_garbled(node) and re.search(_LOOKS_LIKE_AN_IMPORT, text.match(line).text):
            raise Unreadable("a syntax error hides whether this is an import", line)


def _is_inside(name: list[str], wanted: list[str], *, relative: bool) -> bool:
    """A relative import is a path from the top, where the module's own root may lie deeper."""
    deeper = (start for start in range(1, len(name)) if relative and (len(wanted) > 1 or name[start - 1] == "src"))
    return any(
        len(name) - start >= len(wanted) and all(map(fnmatchcase, name[start:], wanted)) for start in (0, *deeper)
    )


def _is_garbled(node: "tree_sitter.Node | None") -> bool:
    while node and not node.is_error:
        node = node.parent
    return node is not None


def scripts_in(data: bytes) -> bytes:
    """A component with all but its scripts blanked, so that each byte keeps its place."""
    blanked = bytearray(re.sub(rb"[^\n]", b" ", data))
    for script in re.finditer(rb"<script\b[^>]{0,300}>(.*?)(?:</script>|\Z)", data, re.DOTALL):
        blanked[script.start(1) : script.end(1)] = script[1]
    return bytes(blanked)
