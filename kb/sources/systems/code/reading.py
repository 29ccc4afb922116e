"""Reads one source file for addresses, routes that it calls, settings that it reads, and clients that it makes."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources.code.grammars import language_of, load_language, parse
from kb.sources.code.patience import Patience
from kb.sources.codebase import FileReader
from kb.sources.names import letters
from kb.sources.ownership import says_it_is_generated
from kb.sources.systems.code.calls import is_worth_keeping
from kb.sources.systems.code.declared_clients import as_requests
from kb.sources.systems.code.literals import Literal, lineages, read_literal
from kb.sources.systems.code.signals import Signal, may_signal, read_signals
from kb.sources.systems.settings import quote

if TYPE_CHECKING:
    from tree_sitter import Node, Query

_CAPTURES = {
    "string": "string string_literal template_string interpreted_string_literal raw_string_literal encapsed_string "
    "interpolated_string_expression verbatim_string_literal line_string_literal",
    "comment": "comment line_comment block_comment multiline_comment",
}
# Their grammars stumble over sound code, such as macros.
_PARSED_LOOSELY = ("c", "cpp", "kotlin", "swift")
_COMMENT_LINE = re.compile(r"^[ \t]*(?://|#|/?\*).*", re.MULTILINE)
# A file with none of these outside its comments is not parsed.
_HINTS = (
    *("://", "host", "addr", "url", "uri", "endpoint", "connect", "tcp(", "server=", "data source", "redis", "dapr"),
    *("getenv", "environ", "env.", "env[", "env(", "env::", "@value", "topic", "queue", "pubsub"),
    *("grpc", "stub", "feign", "getinstances", "fetch(", "axios"),
)
_PORT_OR_PATH = re.compile(r"/(?<=[\"'`}]/)[a-z]|:\d{4,5}[\"']|_(?:SERVICE|NAME) = \"")
_SETTING_NAME = re.compile(
    r"\b[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+\b|(?<=\$\{)[\w.-]+|(?<=[\"'])[A-Za-z][\w-]*(?:[.:][\w-]+)+(?=[\"'])"
    r"|(?<=env\.)\w+|(?<=[\"'])[A-Z]{4,}(?=[\"'])|(?<=[(\[][\"'])[A-Za-z][\w-]{3,}(?=[\"'][\])])"
)
_SENTENCE = re.compile(rb"[a-z]?[\"'`]+\w+ \w+ ")
_METHOD_CALL = re.compile(r"(?:\.|->|^\s+)([A-Za-z_]\w+)\(")
_MAX_STRING = 400
_MINIFIED_LINE = 300


class CodeFacts(Struct, omit_defaults=True):
    literals: list[Literal] = []
    signals: list[Signal] = []
    # The first line that names each setting, and in a file that uses gRPC the first that calls each method.
    settings: dict[str, str] = {}
    methods: dict[str, str] = {}
    # Of the first syntax error. What could be read around it is still given.
    error_line: int = 0


def _read(path: str, data: bytes) -> CodeFacts:
    language = language_of(path)
    is_minified = len(data) > 2000 + _MINIFIED_LINE * data.count(b"\n")
    if language is None or is_minified or says_it_is_generated(data):
        return CodeFacts()
    text = decode_text(data)
    return _File(language, text).facts() if _may_matter(_COMMENT_LINE.sub("", text)) else CodeFacts()


def _may_matter(text: str) -> bool:
    lowered = text.lower()
    return any(hint in lowered for hint in _HINTS) or bool(_PORT_OR_PATH.search(text)) or may_signal(text)


@cache
def _query(language: str) -> "Query":
    from tree_sitter import Query

    grammar = load_language(language)
    kinds = [(name, kind) for name, kinds in _CAPTURES.items() for kind in kinds.split()]
    return Query(grammar, " ".join(f"({kind}) @{name}" for name, kind in kinds if grammar.id_for_node_kind(kind, True)))


class _File:
    def __init__(self, language: str, text: str) -> None:
        from tree_sitter import QueryCursor

        self._source = text.encode("utf-8", "replace")
        self._root = parse(language, self._source).root_node
        self._is_broken = self._root.has_error and language not in _PARSED_LOOSELY
        captured = QueryCursor(_query(language)).captures(self._root, progress_callback=(patience := Patience()))
        patience.check()
        strings = list(lineages(captured.get("string", []), self._root))
        self._strings = [lineage for lineage in strings if not _is_docstring(lineage)]
        self._written = text.split("\n")
        self._lines = self._without([*captured.get("comment", []), *(s[0] for s in strings if _is_docstring(s))])

    def facts(self) -> CodeFacts:
        found = as_requests(list(self._literals()), "\n".join(self._lines))
        literals = list(dict.fromkeys(filter(is_worth_keeping, found)))
        signals = list(dict.fromkeys(read_signals(self._lines, self._is_code)))
        uses_grpc = any(signal.role == "stub" for signal in signals) or re.search(rb"[gG]rpc|Stub\b", self._source)
        return CodeFacts(
            literals,
            signals,
            self._first_lines(_SETTING_NAME),
            self._first_lines(_METHOD_CALL) if uses_grpc else {},
            self._error_line(bool(literals or signals)) if self._is_broken else 0,
        )

    def _without(self, nodes: list["Node"]) -> list[str]:
        """Each line, with NULs in place of those nodes."""
        source = bytearray(self._source)
        for node in nodes:
            span = slice(node.start_byte, node.end_byte)
            source[span] = b"\n".join(bytes(len(line)) for line in source[span].split(b"\n"))
        return source.decode("utf-8", "replace").split("\n")

    def _is_code(self, row: int, column: int) -> bool:
        point = (row, len(self._lines[row][:column].encode()))
        node = self._root.named_descendant_for_point_range(point, (row, point[1] + 1))
        return node is None or "string" not in node.type

    def _literals(self) -> Iterator[Literal]:
        for lineage in self._strings:
            node = lineage[0]
            is_sentence = _SENTENCE.match(self._source, node.start_byte, node.end_byte)
            if node.end_byte - node.start_byte <= _MAX_STRING and not is_sentence:
                yield read_literal(lineage, self._source, self._written[node.start_point[0]])

    def _error_line(self, has_facts: bool) -> int:
        """Grammars trail their languages, so an error counts only where something may have been lost to it."""
        node = self._root
        while broken := next((child for child in node.children if child.has_error), None):
            if "string" in broken.type and broken.child_count > 1:
                return 0
            node = broken
            if node.is_error:
                break
        spoiled = "\n".join(self._lines[node.start_point[0] : node.end_point[0] + 1])
        return node.start_point[0] + 1 if has_facts or re.search(r"(?i)://|host|addr|_ur[il]", spoiled) else 0

    def _first_lines(self, pattern: re.Pattern[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for line, written in zip(self._lines, self._written, strict=True):
            for name in pattern.findall(line, 0, _MAX_STRING):
                found.setdefault(letters(name), quote(written, name))
        return found


def _is_docstring(lineage: list["Node"]) -> bool:
    return lineage[1].type in ("expression_statement", "block", "module")


SOURCE = FileReader("connections", CodeFacts, _read)
