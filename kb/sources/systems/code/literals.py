"""The strings of a syntax tree, each with the name that it is given and the call that it is passed to.

Grammars name their nodes alike, so one reading serves every language.
"""

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from kb.sources.systems.settings import UNKNOWN, quote

if TYPE_CHECKING:
    from tree_sitter import Node

_CALL = re.compile(r"(?:^|_)call(?:_expression)?$|invocation|creation_expression|new_expression|annotation|^attribute$")
_BINDING = re.compile(
    r"assignment|declarator|^pair$|keyword_argument|keyed_element|_spec$|var_declaration|let_declaration|_item$"
    r"|property_declaration|default_parameter|field_initializer|field_definition|element_value_pair|const_element"
    r"|array_element_initializer|property_element|^parameter$|jsx_attribute|preproc_def"
)
_BOUNDARY = re.compile(r"block|body|statement$|lambda|arrow_function|func_literal|^program$|^module$")
_JOINS = frozenset({"binary_expression", "binary_operator", "binary", "additive_expression"})
_QUOTED = re.compile(r"""([A-Za-z$@#]{0,3})("{3}|'{3}|["'`])(.*)\2#*""", re.DOTALL)
_HOLE = re.compile(r"[$#]?\{([^{}]*)\}|\\\(([^()]*)\)|%[sdv]")
_BOUND_NAME = re.compile(
    r"""([\w.-]+)["'\]]*\s*(?::\s*[\w&<>?' .\[\]]+?\s*|\sstring\s*|\{[\w; ]*\}\s*)?(?::=|=>|=|:)"""
)
_ENVIRONMENT = re.compile(r"(?<![\w])[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
_MAX_CLIMB = 8
_MAX_LEAD = 160


class Literal(Struct, frozen=True, array_like=True):
    # A part that is computed appears as `${name}`.
    value: str
    key: str
    # The environment variable that it is the default of.
    default_of: str
    callee: str
    line: str


def source_of(node: "Node") -> str:
    return (node.text or b"").decode("utf-8", "replace")


def whole_expression(string: "Node") -> "Node":
    """The concatenation that the string is a part of."""
    node = string
    for _ in range(_MAX_CLIMB):
        if node.parent is None or not _is_join(node.parent):
            break
        node = node.parent
    return node


def read_literal(node: "Node", source: bytes, line: str) -> Literal:
    key = callee = lead = ""
    outer = node
    for _ in range(_MAX_CLIMB):
        inner, parent = outer, outer.parent
        if parent is None or _BOUNDARY.search(parent.type):
            break
        outer = parent
        lead = _before(node, outer, source)
        if not callee and _CALL.search(outer.type) and inner.start_byte > outer.start_byte:
            callee = re.sub(r"\s+|<[^()]*>", "", _before(inner, outer, source)).rstrip("(!")[-60:]
        elif not key and (_BINDING.search(outer.type) or outer.type.endswith("argument")):
            key = match[1] if (match := _BOUND_NAME.search(_before(inner, outer, source))) else ""
        if key and (callee or outer.type.endswith(("declarator", "assignment"))):
            break
    variables = _ENVIRONMENT.findall(lead[-80:]) if "env" in lead.lower() else []
    return Literal(_value(node), key, variables[-1] if variables else "", callee, quote(line, source_of(node)[:40]))


def _before(node: "Node", outer: "Node", source: bytes) -> str:
    return source[max(outer.start_byte, node.start_byte - _MAX_LEAD) : node.start_byte].decode("utf-8", "replace")


def _is_join(node: "Node") -> bool:
    return node.type in _JOINS and node.child_count == 3 and node.children[1].type in ("+", ".")


def _value(node: "Node", depth: int = 0) -> str:
    if _is_join(node) and depth <= _MAX_CLIMB:
        return _value(node.children[0], depth + 1) + _value(node.children[2], depth + 1)
    text = source_of(node)
    if "string" not in node.type or not (quoted := _QUOTED.fullmatch(text)):
        return _variable(text)
    content = quoted[3].replace("\\$", "$")
    # A plain string keeps Spring's `${name:default}` as it is.
    if "${" in content and quoted[2] != "`" and not quoted[1]:
        return content
    return _HOLE.sub(lambda hole: _variable(hole[1] or hole[2] or ""), content)


def _variable(expression: str) -> str:
    names = _ENVIRONMENT.findall(expression) or re.findall(r"[A-Za-z_]\w*", expression)
    return f"${{{names[-1]}}}" if names else UNKNOWN
