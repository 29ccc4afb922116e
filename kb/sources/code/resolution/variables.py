"""The values of bound names, each worked out once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from kb.sources.code import scopes
from kb.sources.code.expressions import Expression
from kb.sources.code.resolution.project import Project
from kb.sources.code.resolution.values import Values, classes_among, united

T = TypeVar("T")

# Code can chain aliases, bases and imports without end, and the stack cannot.
_MOST_STEPS_DEEP = 80


class Variables:
    """A look-up gives None for a name that is not there, and () for one whose value is unknown.

    What is remembered depends on where a cycle was entered. So it serves the linking of one file only, or an update
    could differ from a full build.
    """

    def __init__(self, project: Project, evaluate: Callable[[str, Expression], Values]) -> None:
        self._project = project
        self._evaluate = evaluate
        self._known: dict[Hashable, Any] = {}
        self._depth = 0

    def evaluate(self, path: str, expression: Expression) -> Values:
        if self._depth > _MOST_STEPS_DEEP:
            return ()
        self._depth += 1
        values = self._evaluate(path, expression)
        self._depth -= 1
        return values

    def bound(self, path: str, scope: str, name: str) -> Values | None:
        expressions = self._project.bound(path, scope, name)
        if not expressions:
            return None if expressions is None else ()
        key = (path, scope, name)
        values: Values | None = self._known.get(key)
        if values is None:
            self._known[key] = ()
            values = self._known[key] = self.any_of(path, expressions)
        return values

    def bound_in_any_part(self, path: str, scope: str, name: str) -> Values | None:
        """Where scopes are open, other files may give what this one does not."""
        found = self.bound(path, scope, name)
        if found or not self._project.open_scopes:
            return found
        paths = self._project.files_continuing(path, scope, name)
        return self.bound_in_files(paths, scope, name) if paths else found

    def bound_in_files(self, paths: Sequence[str], scope: str, name: str) -> Values:
        first = self.bound(paths[0], scope, name) or ()
        if self._project.open_scopes and name != scopes.BASES and classes_among(first):
            # One part of an open class leads to the others.
            return first
        return united([self.bound(path, scope, name) or () for path in paths])

    def any_of(self, path: str, expressions: Iterable[Expression]) -> Values:
        return united([self.evaluate(path, expression) for expression in expressions])

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T | None:
        """Work that is asked for while it is under way is a cycle, and gives None."""
        key = (work, arguments)
        known: T | None = self._known.get(key)
        if known is None and key not in self._known and self._depth <= _MOST_STEPS_DEEP:
            self._known[key] = None
            self._depth += 1
            known = self._known[key] = work(*arguments)
            self._depth -= 1
        return known
