"""The programming languages that kb reads. Each grammar is an installed package, so nothing is ever downloaded."""

import importlib.util
from functools import cache
from importlib.machinery import PathFinder
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from kb.base.errors import Unreadable
from kb.sources.code.patience import parse_in_time

if TYPE_CHECKING:
    import tree_sitter


class Grammar(NamedTuple):
    suffixes: tuple[str, ...]
    package: str
    function: str = "language"


GRAMMARS = {
    "python": Grammar((".py",), "tree_sitter_python"),
    "javascript": Grammar((".js", ".jsx", ".mjs", ".cjs"), "tree_sitter_javascript"),
    "typescript": Grammar((".ts", ".mts", ".cts"), "tree_sitter_typescript", "language_typescript"),
    "tsx": Grammar((".tsx",), "tree_sitter_typescript", "language_tsx"),
    "go": Grammar((".go",), "tree_sitter_go"),
    "java": Grammar((".java",), "tree_sitter_java"),
    "csharp": Grammar((".cs",), "tree_sitter_c_sharp"),
    "rust": Grammar((".rs",), "tree_sitter_rust"),
    "kotlin": Grammar((".kt",), "tree_sitter_kotlin"),
    "swift": Grammar((".swift",), "tree_sitter_swift"),
    "php": Grammar((".php",), "tree_sitter_php", "language_php"),
    "ruby": Grammar((".rb",), "tree_sitter_ruby"),
    "c": Grammar((".c",), "tree_sitter_c"),
    # A header may be either, and the C++ grammar reads nearly all of C.
    "cpp": Grammar((".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"), "tree_sitter_cpp"),
}
_BY_SUFFIX = {suffix: name for name, grammar in GRAMMARS.items() for suffix in grammar.suffixes}


class MissingParser(Unreadable):
    """Says nothing about the file, so it must never be remembered as the file's fault."""


def language_of(path: str) -> str | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])


@cache
def load_language(name: str) -> "tree_sitter.Language":
    import tree_sitter

    grammar = GRAMMARS[name]
    try:
        package = _compiled_part(grammar.package) or importlib.import_module(grammar.package)
    except ImportError as error:
        raise MissingParser(f"the parser for {name} is not installed ({grammar.package})") from error
    return tree_sitter.Language(getattr(package, grammar.function)())


def parse(name: str, source: bytes) -> "tree_sitter.Tree":
    """`source` must be UTF-8. Raises `Unreadable`."""
    return parse_in_time(load_language(name), source)


def _compiled_part(package: str) -> ModuleType | None:
    """The package itself also imports `importlib.resources`, which would be a tenth of the hook's time."""
    outer = importlib.util.find_spec(package)
    spec = outer and PathFinder.find_spec(f"{package}._binding", outer.submodule_search_locations or [])
    if not (spec and spec.loader):
        return None
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module
