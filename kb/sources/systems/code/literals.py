"""The strings of a syntax tree, each with the name that it is given and the call that it is passed to.

Grammars name their nodes alike, so one reading serves every language.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from msgspec import Struct

from kb.base.errors import Unreadable
from kb.sources.systems.settings import UNKNOWN, quote

if TYPE_CHECKING:
    from tree_sitter import Node

# The callee of a string that is looked up, as in `settings["host"]`.
INDEX = "[]"
_ROLES = {
    "call": r"(?:^|_)call(?:_expression)?$|invocation|creation_expression|new_expression|^annotation$|^attribute$",
    "binding": (
        r"assignment|declarator|^pair$|argument$|keyed_element|_spec$|var_declaration|let_declaration"
        r"|property_declaration|default_parameter|field_initializer|field_definition|element_value_pair|const_element"
        r"|array_element_initializer|property_element|^parameter$|jsx_attribute|(?:const|static)_item"
    ),
    "index": r"subscript|index_expression|element_access|element_reference",
    "boundary": r"block|body|statement$|lambda|arrow_function|func_literal|^program$|^module$",
}
_JOINS = frozenset({"binary_expression", "binary_operator", "binary", "additive_expression"})
_QUOTED = re.compile(r"""([A-Za-z$@#]{0,3})("{3}|'{3}|["'`])(.*)\2#*""", re.DOTALL)
_HOLE = re.compile(r"[$#]?\{([^{}]*)\}|\\\(([^()]*)\)|%[sdv]")
_BOUND_NAME = re.compile(
    r"""(?<![\w.-])([\w.-]+)["'\]]*\s*(?::\s*[\w&<>?' .\[\]]+?\s*|\sstring\s*|\{[\w; ]*\}\s*)?(?::=|=>|=|:)"""
)
_ENVIRONMENT = re.compile(r"(?<![\w])[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
# As in `("stock", 8080)`. Round numbers and powers of two are more often times and sizes.
_THEN_A_PORT = re.compile(rb", *(?!4096|8192|9999|32768|6553)([3-9]\d{2,3}[1-9]|[89]0[89]0) *[)}]")
_MAX_CLIMB = 8
_MAX_DEPTH = 1000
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


def lineages(strings: Iterable["Node"], root: "Node") -> Iterator[list["Node"]]:
    """Each string, or the concatenation that it is a part of, with its nearest ancestors.

    Asking a node for its parent would search from the root each time, so the way down is kept from string to string.
    """
    path, wholes, last = [root], [0], root
    for string in sorted(strings, key=lambda node: node.start_byte):
        while path[-1].end_byte < string.end_byte:
            path.pop()
            wholes.pop()
        while path[-1].id != string.id and (child := path[-1].child_with_descendant(string)):
            wholes.append(wholes[-1] if _is_join(path[-1]) else len(path))
            path.append(child)
            if len(path) > _MAX_DEPTH:
                raise Unreadable(f"the code is nested more than {_MAX_DEPTH:,} deep", string.start_point[0] + 1)
        if path[whole := wholes[-1]].id != last.id:
            last = path[whole]
            yield path[max(0, whole - _MAX_CLIMB) : whole + 1][::-1]


def read_literal(lineage: list["Node"], source: bytes, line: str) -> Literal:
    node = lineage[0]
    key = callee = lead = ""
    for inner, outer in pairwise(lineage):
        role = _role(outer.type)
        if role == "boundary":
            break
        lead = _before(node, outer, source)
        if role == "call" and not callee and inner.start_byte > outer.start_byte:
            callee = re.sub(r"\s+|<[^()]*>", "", _before(inner, outer, source)).rstrip("(!")[-60:]
        elif role == "binding" and not key and (match := _BOUND_NAME.search(_before(inner, outer, source))):
            key = match[1]
        elif role == "index" and not callee:
            callee = INDEX
        if key and (callee or outer.type.endswith(("declarator", "assignment"))):
            break
    variables = _ENVIRONMENT.findall(lead[-80:]) if "env" in lead.lower() else []
    value = _value(node)
    if (port := _THEN_A_PORT.match(source, node.end_byte)) and re.fullmatch(r"[a-z][\w.-]*", value):
        value += f":{port[1].decode()}"
    return Literal(value, key, variables[-1] if variables else "", callee, quote(line, source_of(node)[:40]))


@cache
def _role(kind: str) -> str | None:
    return next((role for role, pattern in _ROLES.items() if re.search(pattern, kind)), None)


def _before(node: "Node", outer: "Node", source: bytes) -> str:
    return source[max(outer.start_byte, node.start_byte - _MAX_LEAD) : node.start_byte].decode("utf-8", "replace")


def _is_join(node: "Node") -> bool:
    return node.type in _JOINS and node.child_count == 3 and node.children[1].type in ("+", ".")


def _value(node: "Node") -> str:
    if _is_join(node):
        return _value(node.children[0]) + _value(node.children[2])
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
