"""JSON Schemas for tools, in the plain form that every client takes."""

from typing import Any

import msgspec


def schema_of(struct: type[msgspec.Struct]) -> dict[str, Any]:
    """With no references, and none of the titles and docstrings that would only cost an agent tokens."""
    schema = msgspec.json.schema(struct)
    definitions = schema.pop("$defs")

    def inlined(part: Any) -> Any:
        if isinstance(part, list | tuple):
            return list(map(inlined, part))
        if not isinstance(part, dict):
            return part
        if "$ref" in part:
            definition = definitions[part["$ref"].rpartition("/")[2]]
            return inlined({key: value for key, value in definition.items() if key not in ("title", "description")})
        typed = {"type": "string"} if "enum" in part else {}
        return typed | {key: inlined(value) for key, value in part.items()}

    result: dict[str, Any] = inlined(schema)
    return result
