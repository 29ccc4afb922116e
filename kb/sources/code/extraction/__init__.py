"""Outlines one file. Nothing here knows a language: its query and its entry say it all."""

from tree_sitter import Node

from kb.sources.code import scopes
from kb.sources.code.expressions import Package
from kb.sources.code.extraction.binding import Binder
from kb.sources.code.extraction.blocks import Blocks
from kb.sources.code.extraction.describing import Describer
from kb.sources.code.extraction.matches import Matches, line_of
from kb.sources.code.extraction.reading import ExpressionReader
from kb.sources.code.grammars import language_of, parse
from kb.sources.code.languages import LANGUAGES
from kb.sources.code.outline import Outline


def outline_of(path: str, source: bytes) -> Outline:
    """`source` must be UTF-8."""
    grammar = language_of(path) or ""
    language = LANGUAGES[grammar]
    root = parse(grammar, language.simplify(source) if language.simplify else source).root_node
    matches = Matches(grammar, root)
    calls = [match for match in matches.expressions.values() if match.role == "call"]
    blocks = Blocks(matches.definitions.values(), [*matches.parameters.values(), *matches.statements, *calls])
    outline = Outline([], [], {}, error_line=_error_line(root))
    Binder(language, blocks, ExpressionReader(language, matches.expressions, blocks.by_node), outline).run()
    if language.package_scope:
        own = language.module_keys(path, outline.package)[0]
        outer = language.outer_packages(outline.package) if language.outer_packages else ()
        outline.bindings[scopes.slot(scopes.FILE, scopes.PACKAGE)] = [Package(key) for key in (own, *outer)]
    describer = Describer(path, source, (match for match in matches.statements if match.role == "comment"))
    outline.symbols = [
        describer.symbol(block, match)
        for block, match in blocks.defined
        if block.name and scopes.kind_of(block.scope) in (scopes.CLASS, scopes.FUNCTION)
    ]
    return outline


def _error_line(node: Node) -> int | None:
    if not node.has_error:
        return None
    while faulty := next((child for child in node.children if child.has_error), None):
        node = faulty
    return line_of(node)
