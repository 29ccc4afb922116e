"""Path patterns, which mean what they do in a .gitignore file."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from pathspec import GitIgnoreSpec

from kb.base.errors import KbError

_GROUP_NAME = re.compile(r"\(\?P<\w+>")


class _Patterns(GitIgnoreSpec):
    """pathspec matches with RE2, which takes only UTF-8, and a file's name may be anything."""

    def match_file(self, file: Any, separators: Collection[str] | None = None) -> bool:
        return super().match_file(str(file).encode(errors="replace").decode(), separators)

    def match_files(
        self, files: Iterable[Any], separators: Collection[str] | None = None, *, negate: bool | None = None
    ) -> Iterator[Any]:
        return (file for file in files if self.match_file(file, separators) != bool(negate))


def compile_patterns(patterns: Iterable[str]) -> GitIgnoreSpec:
    try:
        return _Patterns.from_lines(pattern.removeprefix("./") for pattern in patterns)
    except ValueError as error:
        raise KbError(f"{error}.", "Write patterns as in a .gitignore file, with `/` between folders.") from error


def as_expression(patterns: Iterable[str]) -> str:
    """One regular expression for the paths that any of the patterns matches. Empty if they can match none."""
    compiled = compile_patterns(patterns).patterns
    return "|".join(f"(?:{_GROUP_NAME.sub('(?:', one.regex.pattern)})" for one in compiled if one.regex)
