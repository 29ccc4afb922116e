"""Path patterns, which mean what they do in a .gitignore file."""

import re
from collections.abc import Iterable

from pathspec import GitIgnoreSpec

from kb.base.errors import KbError

_GROUP_NAME = re.compile(r"\(\?P<\w+>")


def compile_patterns(patterns: Iterable[str]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    except ValueError as error:
        raise KbError(f"{error}.", "Write patterns as in a .gitignore file, with `/` between folders.") from error


def as_expression(patterns: Iterable[str]) -> str:
    """One regular expression for the paths that any of the patterns matches. Empty if they can match none."""
    compiled = compile_patterns(patterns).patterns
    return "|".join(f"(?:{_GROUP_NAME.sub('(?:', one.regex.pattern)})" for one in compiled if one.regex)
