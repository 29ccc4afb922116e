"""Regular expressions that anyone may have written. RE2 runs them in linear time, so none can backtrack for ever."""

from functools import cache
from typing import Any

import re2

from kb.base.errors import KbError

# Time is linear in this too.
_MOST_INSTRUCTIONS = 10_000


@cache
def compile_expression(expression: str, *, within_lines: bool = False) -> Any:
    """It matches bytes."""
    try:
        compiled = re2.compile((f"(?m){expression}" if within_lines else expression).encode(), _options(within_lines))
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").replace("(?m)", "")
        raise KbError(f"{reason} (the syntax is RE2's, with no look-around and no back-references)") from error
    if compiled.programsize > _MOST_INSTRUCTIONS:
        raise KbError("it is too large; use smaller counts in `{}`")
    return compiled


@cache
def _options(within_lines: bool) -> Any:
    options = re2.Options()
    options.log_errors, options.never_capture, options.never_nl = False, True, within_lines
    return options
