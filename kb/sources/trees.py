"""Looks things up in what a YAML, JSON or TOML file gave, whatever shape its author gave it."""

from typing import Any


def dig(tree: Any, *keys: str) -> Any:
    for key in keys:
        tree = mapping(tree).get(key)
    return tree


def mapping(tree: Any, *keys: str) -> dict[str, Any]:
    """Like `items` and `text`, it gives an empty value where the file has another shape."""
    value = dig(tree, *keys)
    return value if isinstance(value, dict) else {}


def items(tree: Any, *keys: str) -> list[Any]:
    """A single value counts as a list of one."""
    value = dig(tree, *keys)
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def text(tree: Any, *keys: str) -> str:
    value = dig(tree, *keys)
    return str(value) if isinstance(value, str) else ""


def texts(tree: Any, *keys: str) -> list[str]:
    return [str(item) for item in items(tree, *keys) if isinstance(item, str)]
