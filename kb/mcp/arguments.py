"""Checks what an agent sends."""

from typing import Any

import msgspec
from msgspec.structs import asdict

from kb.base.errors import KbError
from kb.mcp.tools import Call, PlannedFile


def parsed(tool: type[Call], arguments: dict[str, Any]) -> Call:
    """Models often send null for what they leave out, and a number as text."""
    given = {key: value for key, value in arguments.items() if value is not None}
    try:
        call = msgspec.convert(given, tool, strict=False)
    except msgspec.ValidationError as error:
        reason = str(error).replace("`$.", "`").replace("Object ", "The call ")
        own_first = sorted(tool.__struct_fields__, key=lambda name: name in Call.__struct_fields__)
        raise KbError(f"{reason}.", f"The arguments are: {', '.join(own_first)}.") from error
    for name, value in asdict(call).items():
        if _holds_nul(value):
            raise KbError(f"`{name}` holds a NUL character.", "Leave it out.")
    return call


def _holds_nul(value: object) -> bool:
    """No path and no argument of git's can hold one. A file's content can."""
    if isinstance(value, tuple):
        return any(map(_holds_nul, value))
    text = value.path if isinstance(value, PlannedFile) else value
    return isinstance(text, str) and "\0" in text
