"""What each provider publishes about its requests and replies.

OpenAI's and Anthropic's types are those that their packages generate from their specs. Ollama's are read from the type
declarations of its own JavaScript client.
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache

from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

_MOST_LEVELS = 10
_NOT_IN_STRICT_MODE = {"default", "allOf", "oneOf", "not", "if", "patternProperties", "discriminator", "prefixItems"}
_NOT_FOR_ANTHROPIC = {"minimum", "maximum", "minLength", "maxLength", "maxItems", "multipleOf"}


def check_openai(body, headers):
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

    _check_type(CompletionCreateParamsNonStreaming, body)
    assert len(body.keys() & {"max_tokens", "max_completion_tokens"}) == 1
    assert headers["authorization"].startswith("Bearer ")
    if body.get("response_format") == {"type": "json_object"}:
        assert any("json" in message["content"].lower() for message in body["messages"])
    elif "response_format" in body:
        wanted = body["response_format"]["json_schema"]
        assert wanted["strict"] is True
        assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", wanted["name"])
        check_strict(wanted["schema"])


def check_anthropic(body, headers):
    from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

    _check_type(MessageCreateParamsNonStreaming, body)
    assert all(message["role"] != "system" and message["content"].strip() for message in body["messages"])
    assert body["messages"][0]["role"] == body["messages"][-1]["role"] == "user"
    assert "anthropic-version" in headers and headers.keys() & {"authorization", "x-api-key"}
    if "output_config" in body:
        check_strict(body["output_config"]["format"]["schema"], _NOT_FOR_ANTHROPIC)


def check_ollama(body, headers):
    # The server reads these two, which its client does not declare.
    assert body.keys() - {"truncate", "shift"} <= _ollama_fields("ChatRequest")
    assert body["options"].keys() <= _ollama_fields("Options")
    assert all(message.keys() <= _ollama_fields("Message") for message in body["messages"])
    assert body["stream"] is False
    _check_schema(json.dumps(body["format"]))


def check_strict(schema, also_forbidden=frozenset()):
    _check_schema(json.dumps(schema))
    assert schema["type"] == "object" and "anyOf" not in schema
    _check_node(schema, _NOT_IN_STRICT_MODE | also_forbidden, 1)


def openai_reply(model, text, ending, tokens, thoughts):
    from openai.types.chat import ChatCompletion

    message = {"role": "assistant", "content": text}
    if ending == "refusal":
        message |= {"content": None, "refusal": text}
    choice = {"index": 0, "message": message, "finish_reason": "length" if ending == "length" else "stop"}
    usage = tokens and {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)}
    if usage and thoughts:
        usage["completion_tokens_details"] = {"reasoning_tokens": len(thoughts) // 4}
    reply = {"id": "1", "object": "chat.completion", "created": 1, "model": model, "choices": [choice], "usage": usage}
    return ChatCompletion.model_validate(reply).model_dump(exclude_unset=True)


def anthropic_reply(model, text, ending, tokens, thoughts):
    from anthropic.types import Message

    thinking = [{"type": "thinking", "thinking": thoughts, "signature": "signed"}] if thoughts else []
    reply = {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": thinking + ([{"type": "text", "text": text}] if text else []),
        "stop_reason": {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[ending],
        "usage": dict(zip(("input_tokens", "output_tokens"), tokens or (0, 0), strict=True)),
    }
    return Message.model_validate(reply).model_dump(exclude_unset=True)


def ollama_reply(model, text, ending, tokens, thoughts):
    reply = {
        "model": model,
        "message": {"role": "assistant", "content": text} | ({"thinking": thoughts} if thoughts else {}),
        "done": True,
        "done_reason": "length" if ending == "length" else "stop",
        **dict(zip(("prompt_eval_count", "eval_count"), tokens or (), strict=False)),
    }
    assert reply.keys() <= _ollama_fields("ChatResponse")
    assert reply["message"].keys() <= _ollama_fields("Message")
    return reply


def _check_node(node, forbidden, level):
    assert not node.keys() & forbidden, node
    # Anthropic's own package leaves out the type of an enum.
    assert node.keys() & {"type", "anyOf", "$ref"} or ("enum" in node and forbidden >= _NOT_FOR_ANTHROPIC), node
    assert "$ref" not in node or len(node) == 1
    if node.get("type") == "object":
        assert level <= _MOST_LEVELS
        assert node["additionalProperties"] is False
        assert set(node["required"]) == set(node["properties"])
    for field in node.get("properties", {}).values():
        _check_node(field, forbidden, level + 1)
    for other in [*node.get("anyOf", ()), *node.get("$defs", {}).values(), *filter(None, [node.get("items")])]:
        _check_node(other, forbidden, level)


def _check_type(request_type, body):
    # Validation drops unknown fields, so any such field makes the two differ.
    assert _plain(_adapter(request_type).validate_python(body)) == body


def _plain(value):
    """pydantic checks an iterable only as it is read."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | Iterator) else value


@cache
def _check_schema(text):
    Draft202012Validator.check_schema(json.loads(text))


@cache
def _adapter(request_type):
    return TypeAdapter(request_type)


@cache
def _ollama_fields(interface):
    from tests.support.published import npm_file

    declarations = npm_file("ollama", "0.6.3", "src/interfaces.ts").read_text()
    body = re.search(rf"^export interface {interface} {{\n(.*?)^}}", declarations, re.DOTALL | re.MULTILINE)[1]
    return set(re.findall(r"^  (\w+)\??:", body, re.MULTILINE))
