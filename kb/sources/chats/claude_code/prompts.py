"""Tells what a person typed from all else that Claude Code files under the `user` role."""

import re

from kb.sources.chats.conversation import Role
from kb.sources.chats.values import Json, objects_at, text_at, value_at

Part = tuple[Role, str]

_CONTEXT = re.compile(r"\s*<(system[-_](?:reminder|instruction)|ide_\w+|user-prompt-submit-hook)>.*?</\1>", re.DOTALL)
_REMINDER = "<system-reminder>"
_NOTICE = re.compile(
    r"<(?:local-command-\w+|bash-\w+|(?:task|agent)-notification|teammate-message|system-reminder|ide_\w+|tick)[ >]"
    r"|Operation stopped by hook:|\w+ hook feedback:|Unknown (?:slash command|skill): \S+$"
    r"|\[Request interrupted by user|Caveat: The messages below were generated"
    r"|This session is being continued from a previous conversation|Base directory for this skill:"
)
_COMMAND_NAME = re.compile(r"<command-name>/?(.*?)</command-name>")
_COMMAND_ARGUMENTS = re.compile(r"<command-args>(.*)</command-args>", re.DOTALL)
_PLAN_OPENING = "Implement the following plan:"
_PLAN_CLOSING = "If you need specific details from before exiting plan mode"


def parts_of(record: Json) -> list[Part]:
    """The texts of a line that stands in the person's place. A tool's result is not among them."""
    kind = text_at(record, "type")
    if kind == "attachment" and text_at(record, "attachment", "type") == "queued_command":
        holder, content = record["attachment"], record["attachment"].get("prompt")
    elif kind == "user":
        holder, content = record, value_at(record, "message", "content")
    elif kind == "system" and text_at(record, "subtype") == "local_command":
        holder, content = record, record.get("content")
    else:
        return []
    texts = [text.strip() for text in texts_in(content) if text.strip()]
    if not texts:
        return []
    whole = "\n\n".join(texts)
    if record.get("isSidechain"):
        return [("agent", whole)]
    if plan := text_at(record, "planContent"):
        return [("plan", plan)]
    if _is_from_program(holder) or has_results(record):
        return [("injected", whole)]
    if whole.startswith(_PLAN_OPENING + "\n\n#"):
        return [("plan", whole.removeprefix(_PLAN_OPENING).partition(_PLAN_CLOSING)[0])]
    parts = [part for text in texts for part in _divide(text)]
    joined: list[Part] = [
        (role, "\n\n".join(text for own, text in parts if own == role)) for role in ("injected", "human")
    ]
    return [part for part in joined if part[1]]


def texts_in(content: object) -> list[str]:
    if isinstance(content, str):
        return [text_at(content)]
    return [text_at(block, "text") for block in objects_at(content) if block.get("type") == "text"]


def has_results(record: Json) -> bool:
    return any(block.get("type") == "tool_result" for block in objects_at(record, "message", "content"))


def _is_from_program(holder: Json) -> bool:
    return bool(
        holder.get("isMeta")
        or holder.get("isCompactSummary")
        or text_at(holder, "origin", "kind") not in ("", "human")
        or text_at(holder, "promptSource") == "system"
        or text_at(holder, "commandMode") not in ("", "prompt")
    )


def _divide(text: str) -> list[Part]:
    start = 0
    while context := _CONTEXT.match(text, start):
        start = context.end()
    before, text, after = text[:start], text[start:].strip(), ""
    if text.endswith("</system-reminder>") and (place := text.find(_REMINDER)) > 0:
        text, after = text[:place].strip(), text[place:]
    return [part for part in (("injected", before), _classify(text), ("injected", after)) if part[1]]


def _classify(text: str) -> Part:
    if text.startswith("<command-") and (name := _COMMAND_NAME.search(text)):
        found = _COMMAND_ARGUMENTS.search(text)
        arguments = found[1].strip() if found else ""
        return ("human", f"/{name[1]} {arguments}") if arguments else ("injected", f"/{name[1]}")
    return ("injected" if _NOTICE.match(text) or text.startswith("<command-") else "human"), text
