"""An agent's output type as a strict JSON schema, and a reply as that type."""

import re
from functools import cache
from typing import Any

import msgspec

from kb.agents.agent import Agent, O
from kb.agents.outcome import Failed

Schema = dict[str, Any]

_LEFT_OUT = ("title", "default", "discriminator", "$defs", "$ref")
_MOST_LEVELS = 20
# Some chat templates put the opening tag in the prompt.
_THOUGHTS = re.compile(r"\A(?![{`]).*?</think>\s*", re.DOTALL)
_CODE_BLOCK = re.compile(r"\A```(?:json)?(.*)```\Z", re.DOTALL)


@cache
def strict_schema(agent: Agent[Any]) -> Schema:
    schema = msgspec.json.schema(agent.output)
    return {"title": agent.name, **_strict(schema, schema["$defs"], 0)}


@cache
def system_prompt(agent: Agent[Any]) -> str:
    # Local servers enforce a schema without showing it to the model, and some servers ignore it.
    schema = msgspec.json.encode(strict_schema(agent)).decode()
    return f"{agent.instructions.strip()}\n\nReply with one JSON object that fits this schema, and no more:\n{schema}"


def read_output(agent: Agent[O], reply: str) -> O:
    text = _CODE_BLOCK.sub(r"\1", _THOUGHTS.sub("", reply.strip())).strip()
    if not text:
        raise Failed("empty", "The model's reply was empty.")
    try:
        values = msgspec.json.decode(text, type=dict[str, Any])
        # A field's default would let `{}`, or an error in JSON, pass for "nothing found".
        if missing := [name for name in strict_schema(agent)["required"] if name not in values]:
            raise msgspec.ValidationError(f"Object missing required field `{missing[0]}`")
        return msgspec.convert(values, agent.output)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Failed("invalid", f"The model's reply does not fit the schema: {str(error)[:200]}") from error


def _strict(node: Schema, definitions: dict[str, Schema], level: int) -> Schema:
    if level > _MOST_LEVELS:
        raise TypeError("An agent's output cannot contain itself.")
    # Strict mode allows no description beside a reference, so each is written out.
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    strict = {key: value for key, value in node.items() if key not in _LEFT_OUT}
    if "enum" in strict and all(isinstance(value, str) for value in strict["enum"]):
        strict["type"] = "string"
    if "anyOf" in strict:
        strict["anyOf"] = [_strict(one, definitions, level + 1) for one in strict["anyOf"]]
    if strict.get("type") == "array":
        if not isinstance(strict.get("items"), dict):
            raise TypeError("A list in an agent's output needs one type for its items.")
        strict["items"] = _strict(strict["items"], definitions, level + 1)
    if strict.get("type") == "object":
        if "properties" not in strict:
            raise TypeError("An agent's output cannot hold a dict. Use a list of structs.")
        fields = {name: _strict(one, definitions, level + 1) for name, one in strict["properties"].items()}
        strict |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    return strict
