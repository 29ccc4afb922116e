"""Path patterns, which mean what they do in a .gitignore file."""

from collections.abc import Iterable

from pathspec import GitIgnoreSpec

from kb.base.errors import KbError


def compile_patterns(patterns: Iterable[str]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    except ValueError as error:
        raise KbError(f"{error}.", "Write patterns as in a .gitignore file, with `/` between folders.") from error
