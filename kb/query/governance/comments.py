"""Finds the comments of a file in nearly any language, by its marks and without a parser."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_SLASHES = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_HASH = r"(?<![^\s;,(){}\]])#.*"
_DASHES = r"--(?:\[\[(?s:.*?)(?:\]\]|\Z)|.*)|\{-(?s:.*?)(?:-\}|\Z)"
_MARKUP = r"<!--(?s:.*?)(?:-->|\Z)|\{#(?s:.*?)(?:#\}|\Z)"
_DOCSTRING = r"^[ \t]*r?(?:\"\"\"(?s:.*?)(?:\"\"\"|\Z)|'''(?s:.*?)(?:'''|\Z))"
# The bounds keep a line full of unclosed quotes from taking quadratic time.
_STRING = r"""\"\"\"(?s:.*?)(?:\"\"\"|\Z)|"(?:[^"\\\n]|\\.){0,500}"|(?<![&<])'(?:[^'\\\n]|\\.){0,500}'|://"""
_MARKS = {
    _SLASHES: "c cc cjs cpp cs css cts cxx dart go gradle groovy h hh hpp hxx java js json json5 jsonc jsx kt kts "
    "less m mjs mm mts proto rs scala scss sol swift ts tsx zig",
    _HASH: "bash cmake ex exs gql graphql jl nix pl ps1 r rake rb sh toml yaml yml zsh",
    f"{_DOCSTRING}|#.*": "py pyi",
    f"{_SLASHES}|{_HASH}": "hcl php tf tfvars",
    f"{_DASHES}|{_SLASHES}": "elm hs lua sql",
    _MARKUP: "csproj htm html markdown md mdx props svg xml",
    f"{_MARKUP}|{_SLASHES}": "astro svelte vue",
}
_BY_SUFFIX = {suffix: marks for marks, suffixes in _MARKS.items() for suffix in suffixes.split()}
_ANY = rf"{_HASH}|{_MARKUP}|(?<!\S)(?://|--\s|;|%|/\*).*|^\s*\*.*"


class Comment(NamedTuple):
    line: int
    text: str


def comments_in(path: str, text: str) -> Iterator[Comment]:
    line, counted = 1, 0
    for found in _scanner(_BY_SUFFIX.get(path.rpartition(".")[2].lower(), _ANY)).finditer(text):
        if found.lastgroup:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            yield Comment(line, found[0])


@cache
def _scanner(marks: str) -> re.Pattern[str]:
    """Strings are matched only to be passed over. Prose has none."""
    return re.compile(f"(?P<comment>{marks})" + ("" if marks == _MARKUP else f"|{_STRING}"), re.MULTILINE)
