"""Finds the decisions whose `applies_to`, or whose rule's, covers a path."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from kb.base.errors import KbError
from kb.base.expressions import compile_expression
from kb.base.patterns import as_expression
from kb.query.governance.ground import Ground, Way, is_literal
from kb.records.rules import texts
from kb.records.summary import Summary
from kb.records.types import Problem


class _Claim(NamedTuple):
    header: Summary
    by: Way
    pattern: str
    exceptions: tuple[str, ...]


class Patterns:
    """Compiling every pattern would take seconds, so each waits under a name that any path it matches must hold."""

    def __init__(self, headers: Iterable[Summary]) -> None:
        self.problems: dict[Problem, None] = {}
        self._by_name: dict[str, list[_Claim]] = defaultdict(list)
        for header in headers:
            self._add(header, "applies_to", header.applies_to)
            for rule in header.rules:
                self._add(header, "rule", texts(rule.applies_to), texts(rule.exceptions))

    def covering(self, path: str) -> Iterator[tuple[str, Ground]]:
        """A folder ends with a slash. It is also covered by what applies to any part of it."""
        names = {"", *path.split("/")}
        is_folder = path.endswith("/")
        for claim in (
            claim for name in (self._by_name if is_folder else names) for claim in self._by_name.get(name, ())
        ):
            if (is_folder and _lies_in(claim.pattern, path)) or (
                _key(claim.pattern) in names and self._covers(claim, path)
            ):
                yield claim.header.id, Ground(by=claim.by, path=path, match=claim.pattern)

    def _add(self, header: Summary, by: Way, patterns: Sequence[str], exceptions: Sequence[str] = ()) -> None:
        excepted = (*exceptions, *(pattern[1:] for pattern in patterns if pattern.startswith("!")))
        for pattern in patterns:
            if not pattern.startswith("!"):
                self._by_name[_key(pattern)].append(_Claim(header, by, pattern, excepted))

    def _covers(self, claim: _Claim, path: str) -> bool:
        # `src/**` matches what is in the folder, and not the folder.
        name = (f"{path}\0".lstrip("/") if path.endswith("/") else path).encode(errors="replace")
        try:
            return bool(_compiled(claim.pattern).search(name)) and not any(
                _compiled(pattern).search(name) for pattern in claim.exceptions
            )
        except KbError as error:
            self.problems[Problem(claim.header.file, None, error.message)] = None
            return False


@cache
def _compiled(pattern: str) -> Any:
    try:
        return compile_expression(as_expression([pattern]) or "(")
    except KbError as error:
        raise KbError(f"`{pattern}` is not a path pattern; write it as in a .gitignore file") from error


@cache
def _key(pattern: str) -> str:
    steps = pattern.strip().removeprefix("./").split("/")
    return next((step for step in reversed(steps) if step and is_literal(step)), "")


def _lies_in(pattern: str, folder: str) -> bool:
    return folder == "/" or pattern.removeprefix("./").removeprefix("/").startswith(folder)
