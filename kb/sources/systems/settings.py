"""Named values, and how one is followed through the variables in it."""

import re
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from kb.base.errors import Unreadable
from kb.sources.facts import Evidence
from kb.sources.names import letters

MAX_VALUE = 1000
_MAX_QUOTE = 200
_MAX_SEARCH = 10_000
_MAX_EXPANSIONS = 40
_MAX_DEPTH = 8
# Shell and Compose, Spring's `${name:default}`, Caddy's `{$name}`, and Kubernetes' `$(name)`. The innermost matches.
_VARIABLE = re.compile(
    r"(?:\$\{(?:env:)?|\{\$)(?P<braced>[\w.-]+)(?:(?P<operator>:?[-?+=]|:)(?P<default>(?:[^{}]|\{[^{}]*\})*))?\}"
    r"|\$\((?P<round>\w+)\)|\$(?P<bare>[A-Za-z_]\w*)"
)
_SHELL_DEFAULT = re.compile(r"(\$\{[A-Z_][A-Z0-9_]*)-")
# Stands for a part of a value that is known only at run time.
UNKNOWN = "\ufffc"


class Entry(Struct, frozen=True, array_like=True):
    """A key and its value as one file has them. The value is None where the file only names the key."""

    key: str
    value: str | None
    line: str

    def at(self, path: str) -> "Setting":
        return Setting(self.key, self.value or "", (Evidence(path, self.line),))


class Setting(Struct, frozen=True):
    key: str
    value: str
    evidence: tuple[Evidence, ...]
    # It came in bulk with others, so the service may have no use for it.
    shared: bool = False


Variables = Mapping[str, Setting]


def quote(line: str, around: str = "") -> str:
    """Enough of a line to find it again."""
    start = max(0, line.find(around, 0, _MAX_SEARCH) - _MAX_QUOTE // 4) if len(line) > _MAX_QUOTE else 0
    return line[start : start + _MAX_QUOTE].strip()


def is_variable(text: str) -> bool:
    """It is written as environment variables are."""
    return bool(re.fullmatch(r"[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+", text))


def by_name(settings: Iterable[Setting]) -> dict[str, Setting]:
    """The last one wins."""
    return {letters(setting.key): setting for setting in settings}


def variables_in(value: str) -> list[str]:
    return [match["braced"] or match["round"] or match["bare"] for match in _VARIABLE.finditer(value)]


def expand(
    setting: Setting,
    variables: Variables,
    *,
    keep_unknown: bool = False,
    report: Callable[[str, Unreadable], None] | None = None,
) -> Setting:
    """The setting with its variables filled in, and with the evidence of each that was used."""
    evidence = list(setting.evidence)
    expansions = 0

    def fill(value: str, within: tuple[str, ...]) -> str:
        return _VARIABLE.sub(lambda match: one(match, within), _SHELL_DEFAULT.sub(r"\1:-", value))[:MAX_VALUE]

    def one(match: re.Match[str], within: tuple[str, ...]) -> str:
        nonlocal expansions
        expansions += 1
        name = letters(match["braced"] or match["round"] or match["bare"])
        if expansions > _MAX_EXPANSIONS or len(within) > _MAX_DEPTH:
            if report and setting.evidence:
                report(setting.evidence[0].path, Unreadable(f"`{setting.key}` goes through too many variables"))
            return UNKNOWN
        operator = match["operator"] or ""
        if (found := variables.get(name)) and found.value and found is not setting and name not in within:
            evidence.extend(found.evidence)
            return fill(match["default"] if "+" in operator else found.value, (*within, name))
        if operator and operator[-1] in "-=:":
            return fill(match["default"], (*within, ""))
        return match[0] if keep_unknown else UNKNOWN

    if "$" not in setting.value:
        return setting
    value = fill(setting.value[:MAX_VALUE], ())
    return Setting(setting.key, value, tuple(evidence), setting.shared)
