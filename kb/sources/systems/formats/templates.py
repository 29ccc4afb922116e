"""Fills in Go templates. It reads nothing and runs nothing, and a function that it does not know gives no text."""

from collections import ChainMap, deque
from collections.abc import Iterable
from typing import Any

from kb.base.errors import Unreadable
from kb.base.limits import MAX_NESTING
from kb.sources.systems.formats.template_functions import FUNCTIONS, field_of, is_true, shown
from kb.sources.systems.formats.template_syntax import Action, Template, parse_template

_MAX_STEPS = 200_000
_MAX_OPERAND_LETTERS = 200_000
_MAX_DEPTH = 3 * MAX_NESTING
_WORDS = {"true": True, "false": False, "nil": None}
Scope = ChainMap[str, Any]


class Renderer:
    def __init__(self, templates: Iterable[Template]) -> None:
        self._defined = {
            action.tokens[-1].strip('"'): action.body
            for template in templates
            for action in template
            if isinstance(action, Action) and action.tokens[0] == "define"
        }
        self._steps = 0

    def render(self, template: Template, context: Any) -> str:
        self._steps = 0
        return self._run(template, ChainMap({"$": context, ".": context}), 0)

    def _spend(self, depth: int, value: Any) -> None:
        """Counts a structure as if written out, since one that holds another twice doubles for free."""
        waiting = [(value, 0)]
        while waiting:
            item, level = waiting.pop()
            self._steps += 1 + (len(item) // 100 if isinstance(item, str) else 0)
            if self._steps > _MAX_STEPS or max(depth, level) > _MAX_DEPTH:
                limits = f"over {_MAX_STEPS:,} steps or {_MAX_DEPTH} levels"
                raise Unreadable(f"the template repeats or nests too much to be filled in ({limits})")
            if isinstance(item, dict | list):
                waiting += ((inner, level + 1) for inner in (item.values() if isinstance(item, dict) else item))

    def _run(self, template: Template, scope: Scope, depth: int) -> str:
        parts = []
        for piece in template:
            parts.append(piece if isinstance(piece, str) else self._act(piece, scope, depth + 1))
            self._spend(depth, parts[-1])
        return "".join(parts)

    def _act(self, action: Action, scope: Scope, depth: int) -> str:
        keyword, *rest = action.tokens
        if keyword in ("define", "block"):
            return ""
        is_block = keyword in ("if", "with", "range")
        tokens = rest if is_block else action.tokens
        operator = next((token for token in tokens[:4] if token in (":=", "=")), None)
        split = tokens.index(operator) if operator else -1
        names = [token for token in tokens[: split + 1] if token[0] == "$"]
        value = self._pipeline(deque(tokens[split + 1 :]), scope, depth)
        if not is_block:
            for name in names:
                next((each for each in scope.maps if operator == "=" and name in each), scope)[name] = value
            return "" if names else shown(value)
        if not is_true(value):
            return self._run(action.otherwise, scope.new_child(), depth)
        if keyword != "range":
            bound = dict.fromkeys([*names, "."] if keyword == "with" else names, value)
            return self._run(action.body, scope.new_child(bound), depth)
        pairs = (
            sorted(value.items()) if isinstance(value, dict) else enumerate(value if isinstance(value, list) else [])
        )
        rounds = ({".": pair[1], **dict(zip(names[::-1], pair[::-1], strict=False))} for pair in pairs)
        return "".join(self._run(action.body or [""], scope.new_child(bound), depth) for bound in rounds)

    def _pipeline(self, tokens: deque[str], scope: Scope, depth: int) -> Any:
        """Takes tokens up to the end, or up to a closing bracket, which it leaves."""
        piped: list[Any] = []
        while tokens and tokens[0][0] != ")":
            function = tokens.popleft() if tokens[0][0].isalpha() and tokens[0] not in _WORDS else None
            operands = []
            while tokens and tokens[0][0] not in "|)":
                operands.append(self._operand(tokens, scope, depth))
            piped = [self._call(function, operands + piped, depth) if function else next(iter(operands), None)]
            if tokens and tokens[0] == "|":
                tokens.popleft()
        return next(iter(piped), None)

    def _operand(self, tokens: deque[str], scope: Scope, depth: int) -> Any:
        self._spend(depth, None)
        token = tokens.popleft()
        if token == "(":
            value = self._pipeline(tokens, scope, depth + 1)
            return field_of(value, *(tokens.popleft() if tokens else "").split(".")[1:])
        if token[0] in '"`':
            return token[1:-1].replace('\\"', '"').replace("\\n", "\n")
        if token[0] in "$.":
            variable, *fields = token.split(".")
            # Every cluster is taken to have what a chart asks for.
            return "Capabilities" in fields or field_of(scope.get(variable or "."), *filter(None, fields))
        return int(token) if token.isdecimal() and len(token) < 10 else _WORDS.get(token)

    def _call(self, function: str, operands: list[Any], depth: int) -> Any:
        if function in ("include", "template", "tpl") and operands:
            name, context = shown(operands[0]), operands[1] if len(operands) > 1 else None
            template = parse_template(name) if function == "tpl" else self._defined.get(name, [])
            return self._run(template, ChainMap({"$": context, ".": context}), depth + 1)
        if sum(len(operand) for operand in operands if isinstance(operand, str)) > _MAX_OPERAND_LETTERS:
            raise Unreadable(
                f"the template makes too much text to be filled in (over {_MAX_OPERAND_LETTERS:,} letters)"
            )
        try:
            value = FUNCTIONS[function](*operands)
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
            # An unknown function, or a value that is given only when the chart is installed.
            return None
        self._spend(depth, value if function in ("list", "dict", "merge", "mergeOverwrite") else shown(value))
        return value
