"""Tells which module a word in a syntax tree imports. It climbs from the word, since a query is slow to compile."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

_STRINGS = frozenset(
    {"string", "template_string", "interpreted_string_literal", "raw_string_literal"}
    | {"string_literal", "system_lib_string", "encapsed_string"}
)
_TAKES_A_MODULE = re.compile(
    r"import_(?:statement|spec|require_clause)|export_statement|preproc_include|(?:require|include)(?:_once)?_expression"
)
_LOADERS = frozenset(
    {"require", "require_relative", "import", "__import__", "import_module", "importlib.import_module"}
)
_DOTTED = frozenset(
    {"scoped_identifier", "scoped_type_identifier", "field_access", "qualified_identifier", "qualified_name"}
    | {"member_access_expression", "navigation_expression", "user_type", "identifier", "namespace_name"}
)
_IMPORTS = frozenset(
    {"import_declaration", "import", "using_directive", "use_declaration", "extern_crate_declaration"}
    | {"namespace_use_declaration"}
)
_DECLARES_A_PACKAGE = re.compile(r"package_(?:declaration|header)|\w*namespace_(?:declaration|definition)")
# The statement that brings in all of a package, after which its classes go by their short names.
_OPENS = {"java": r"import\s+{}\.\*", "kotlin": r"import\s+{}\.\*", "csharp": r"using\s+{}\s*;"}


class Imported(NamedTuple):
    segments: list[str]
    relative: bool = False


def segments(name: str, language: str = "") -> list[str]:
    """In JavaScript a dot is part of a name: `lodash.merge` is a package of its own."""
    if language in ("javascript", "typescript", "tsx"):
        return re.findall(r"[^\s/]+", re.sub(r"^node:|(?<=\w)\.[cm]?[jt]sx?$", "", name))
    return re.findall(r"[^\s./:\\]+", name)


def imported_at(language: str, node: Node, path: str, data: bytes, wanted: list[str]) -> Imported | None:
    if string := _nearest(node, _STRINGS.__contains__, within=2):
        return _in_string(string, path, language)
    if language == "python":
        is_qualified = len(wanted) > 1 and node.parent and node.parent.type == "attribute"
        return Imported(segments(_text(node.parent))) if is_qualified else _in_python(node, path)
    if not node.type.endswith(("identifier", "name")) or language not in (*_OPENS, "swift", "rust", "php"):
        return None
    if found := _in_dotted_name(language, node, wanted):
        return found
    is_type = language in _OPENS and _text(node) == wanted[-1] and not _is_qualified(node)
    return Imported(wanted) if is_type and _is_opened(language, wanted, data) else None


def _is_opened(language: str, wanted: list[str], data: bytes) -> bool:
    """A class that is imported by name hides one of an opened package."""
    opens = _OPENS[language].format(re.escape(".".join(wanted[:-1])))
    by_name = rf"import\s+[\w.]+\.{re.escape(wanted[-1])}\b"
    opened, named = (re.search(rf"(?m)^[ \t]*{statement}".encode(), data) for statement in (opens, by_name))
    return bool(opened and not named)


def _in_string(string: Node, path: str, language: str) -> Imported | None:
    parent, name = string.parent, _text(string).strip("\"'`<>")
    if parent and parent.type in ("arguments", "argument_list") and _first_argument(parent) == string:
        call = parent.parent
        loader = _text(call and (call.child_by_field_name("function") or call.child_by_field_name("method")))
        if loader not in _LOADERS:
            return None
        name = f"./{name}" if loader == "require_relative" else name
    elif not (parent and _TAKES_A_MODULE.fullmatch(parent.type)) or parent.child_by_field_name("value") == string:
        return None
    return _from_folder(path, name, language) if name.startswith(("./", "../")) else _through_alias(name, language)


def _first_argument(arguments: Node) -> Node | None:
    return next((child for child in arguments.named_children if child.type != "comment"), None)


def _through_alias(name: str, language: str) -> Imported:
    """By custom `@/` and `~/` stand for the root of the sources."""
    if name.startswith(("@/", "~/")):
        return Imported(["src", *segments(name[2:], language)], relative=True)
    return Imported(segments(name, language))


def _in_python(node: Node, path: str) -> Imported | None:
    name = _nearest(node, "dotted_name".__eq__, within=1)
    statement = _nearest(node, ("import_statement", "import_from_statement").__contains__, within=3)
    if name is None or statement is None:
        return None
    module = statement.child_by_field_name("module_name")
    is_the_module = module is not None and module.start_byte <= name.start_byte < module.end_byte
    whole = _text(module) if is_the_module else f"{_text(module)} {_text(name)}"
    if dots := len(whole) - len(whole.lstrip(".")):
        return _from_folder(path, "../" * (dots - 1) + "/".join(segments(whole)))
    return Imported(segments(whole))


def _in_dotted_name(language: str, node: Node, wanted: list[str]) -> Imported | None:
    name = node
    while name.parent and name.parent.type in _DOTTED:
        name = name.parent
    if name.parent and _DECLARES_A_PACKAGE.fullmatch(name.parent.type):
        return None
    if not _nearest(name, _IMPORTS.__contains__, within=12):
        # `log.info` may well be a variable's, while `log::info` cannot.
        is_path = name.type in ("scoped_identifier", "scoped_type_identifier", "qualified_name")
        if name == node or (len(wanted) < 2 and not (is_path and language in ("rust", "php"))):
            return None
    pieces = [*reversed(list(_group_prefixes(name))), _text(name)]
    parts = [part for piece in pieces for part in segments(piece)]
    if language == "rust" and parts[0] in ("crate", "super", "self"):
        return Imported(["src", *parts[1:]], relative=True)
    return Imported(parts[1:] if parts[0] == "global" else parts)


def _group_prefixes(node: Node) -> Iterator[str]:
    """In `a::{b::{c}}`, `b` and then `a`."""
    while parent := node.parent:
        if node.type == "use_list":
            yield _text(parent.child_by_field_name("path"))
        elif node.type == "namespace_use_group":
            yield _text(node.prev_named_sibling)
        node = parent


def _is_qualified(node: Node) -> bool:
    return node.prev_sibling is not None and node.prev_sibling.type == "."


def _from_folder(path: str, relative: str, language: str = "") -> Imported:
    whole = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
    return Imported(segments(whole, language), relative=True)


def _nearest(node: Node | None, is_wanted: Callable[[str], object], within: int) -> Node | None:
    for _ in range(within + 1):
        if node is None or is_wanted(node.type):
            return node
        node = node.parent
    return None


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
