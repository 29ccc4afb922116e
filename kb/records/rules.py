"""A record's rules as people write them, taken apart into single bans."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from kb.base.errors import KbError
from kb.base.expressions import compile_expression
from kb.base.patterns import as_expression
from kb.records.types import Header, Rule

FORBID = "forbid_"
KEYS = tuple(field.encode_name for field in msgspec.structs.fields(Rule))
KINDS = tuple(key.removeprefix(FORBID) for key in KEYS if key.startswith(FORBID))

_MISNAMED = {"pip:": "pypi:", "python:": "pypi:", "node:": "npm:", "golang:": "go:", "ruby:": "gem:", "rust:": "cargo:"}

Written = Mapping[str, Any]


class Ban(NamedTuple):
    kind: str
    target: str
    applies_to: tuple[str, ...]
    exceptions: tuple[str, ...]


def bans_in(rule: Written, inherited: Sequence[str]) -> list[Ban]:
    """`inherited` is the decision's own `applies_to`."""
    patterns = texts(rule.get("applies_to")) or inherited
    applies_to = tuple(pattern for pattern in patterns if not pattern.startswith("!"))
    exceptions = (*(pattern[1:] for pattern in patterns if pattern.startswith("!")), *texts(rule.get("except")))
    return [Ban(kind, target, applies_to, exceptions) for kind in KINDS for target in texts(rule.get(FORBID + kind))]


def bans_of(header: Header) -> list[Ban]:
    return [ban for rule in msgspec.to_builtins(header.rules) for ban in bans_in(rule, header.applies_to)]


def faults_in(rule: Written, inherited: Sequence[str] = ()) -> list[str]:
    """Why a rule cannot be applied as it is written."""
    faults = [_unknown(key) for key in rule if key not in KEYS]
    bans = bans_in(rule, inherited)
    if not bans and not faults:
        return [f"a rule needs one of {', '.join(FORBID + kind for kind in KINDS)}"]
    return list(dict.fromkeys([*faults, *(fault for ban in bans for fault in _faults_of(ban))]))


def texts(value: str | Sequence[str] | None) -> tuple[str, ...]:
    return tuple(text for text in ([value] if isinstance(value, str) else value or ()) if text.strip())


def _unknown(key: str) -> str:
    meant = difflib.get_close_matches(key.lower(), KEYS, n=1)
    return f"a rule has no key `{key}`; " + (f"write `{meant[0]}`" if meant else f"the keys are {', '.join(KEYS)}")


def _faults_of(ban: Ban) -> Iterator[str]:
    for pattern in (*ban.applies_to, *ban.exceptions):
        try:
            compile_expression(as_expression([pattern]) or "(")
        except KbError:
            yield f"`{pattern}` is not a path pattern; write it as in a .gitignore file"
    if ban.kind == "pattern":
        try:
            if compile_expression(ban.target, within_lines=True).search(b""):
                yield f"the pattern `{ban.target}` also matches an empty line"
        except KbError as error:
            yield f"the pattern `{ban.target}` cannot be used: {error.message}"
    elif ban.kind == "edge":
        ends = ban.target.split("->")
        if len(ends) > 2 or any(len(end.split()) != 1 for end in ends):
            yield f"write the edge `{ban.target}` as `SOURCE -> TARGET`, or as a target alone"
    elif ban.kind == "dependency" and (meant := _MISNAMED.get(ban.target[: ban.target.find(":") + 1])):
        yield f"write `{meant}` before the dependency `{ban.target.partition(':')[2]}`, or nothing"
    elif len(ban.target.split()) > 1 or "," in ban.target or not any(map(str.isalnum, ban.target)):
        yield f"`{ban.target}` is not the name of one {ban.kind}; give several as a list"
