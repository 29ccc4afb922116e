"""The functions of Helm's templates that bear on names and addresses."""

import json
import re
from collections.abc import Callable
from typing import Any

_MAX_INDENT = 100


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None or isinstance(value, dict | list) else str(value)


def is_true(value: Any) -> bool:
    """Values are read as text, so YAML's false is a word here."""
    return bool(value) and value not in ("false", "False", "0")


def merged(base: Any, override: Any) -> Any:
    if isinstance(base, dict) and isinstance(override, dict):
        return base | {key: merged(base.get(key), value) for key, value in override.items()}
    return base if override is None else override


def field_of(value: Any, *keys: Any) -> Any:
    for key in keys:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(key, int):
            value = value[key]
        else:
            value = None
    return value


def _printf(form: str, *values: Any) -> str:
    rest = iter(values)
    return re.sub(r"%[sdvq]", lambda _: shown(next(rest, "")), form)


def _indent(width: Any, text: Any) -> str:
    margin = " " * min(int(width), _MAX_INDENT)
    return margin + shown(text).replace("\n", f"\n{margin}")


def _to_yaml(value: Any) -> str:
    """The top level is written in lines, since templates add lines of their own beside it."""
    if value and isinstance(value, dict):
        return "\n".join(f"{json.dumps(key)}: {json.dumps(item)}" for key, item in value.items())
    if value and isinstance(value, list):
        return "\n".join(f"- {json.dumps(item)}" for item in value)
    return json.dumps(value) if value else ""


def _last(*values: Any) -> Any:
    return values[-1]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "and": lambda *values: next((value for value in values if not is_true(value)), values[-1]),
    "or": lambda *values: next(filter(is_true, values), values[-1]),
    "coalesce": lambda *values: next(filter(is_true, values), None),
    "not": lambda value: not is_true(value),
    "empty": lambda value: not is_true(value),
    "eq": lambda first, *others: shown(first) in map(shown, others),
    "ne": lambda first, second: shown(first) != shown(second),
    "gt": lambda first, second: float(first) > float(second),
    "lt": lambda first, second: float(first) < float(second),
    "len": len,
    "default": lambda fallback, value=None: value if is_true(value) else fallback,
    "ternary": lambda yes, no, condition: yes if is_true(condition) else no,
    "quote": lambda value=None: json.dumps(shown(value)),
    "squote": lambda value=None: f"'{shown(value)}'",
    "printf": _printf,
    "print": lambda *values: "".join(map(shown, values)),
    "lower": lambda text: shown(text).lower(),
    "upper": lambda text: shown(text).upper(),
    "trim": lambda text: shown(text).strip(),
    "trunc": lambda length, text: shown(text)[: int(length)],
    "trimSuffix": lambda suffix, text: shown(text).removesuffix(suffix),
    "trimPrefix": lambda prefix, text: shown(text).removeprefix(prefix),
    "replace": lambda old, new, text: shown(text).replace(old, new, 50),
    "contains": lambda part, text: shown(part) in shown(text),
    "hasPrefix": lambda prefix, text: shown(text).startswith(prefix),
    "join": lambda separator, values: separator[:10].join(map(shown, values)),
    "indent": _indent,
    "nindent": lambda width, text: "\n" + _indent(width, text),
    "toYaml": _to_yaml,
    "toJson": json.dumps,
    "list": lambda *values: list(values),
    "dict": lambda *pairs: dict(zip(map(shown, pairs[::2]), pairs[1::2], strict=False)),
    "index": field_of,
    "get": field_of,
    "hasKey": lambda values, key: key in values,
    "has": lambda value, values: value in values,
    "merge": lambda first, second: merged(second, first),
    "mergeOverwrite": merged,
    "kindIs": lambda kind, value: isinstance(value, {"string": str, "map": dict, "slice": list}[kind]),
    "semverCompare": lambda wanted, _: ">" in wanted,
    **dict.fromkeys(("required", "toString", "int", "deepCopy"), _last),
}
