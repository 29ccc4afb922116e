"""Finds a member in a class, its extensions and its ancestors."""

from collections.abc import Iterator

from kb.sources.code import scopes
from kb.sources.code.expressions import Defined
from kb.sources.code.resolution.project import Project
from kb.sources.code.resolution.values import Definition, Values, classes_among, first_found, united
from kb.sources.code.resolution.variables import Variables


class Classes:
    def __init__(self, project: Project, variables: Variables) -> None:
        self._project = project
        self._bound = variables.bound_in_any_part
        self._once = variables.once

    def member(self, of: Definition, name: str, inherited_only: bool = False) -> Values | None:
        return self._once(self._member, of, name, inherited_only)

    def inherited(self, of: Definition, name: str) -> Iterator[Values]:
        """What each ancestor has of that name, nearest first."""
        for ancestor in (self._once(self._lineage, of) or [])[1:]:
            yield self._own_member(ancestor, name) or ()

    def held_by(self, path: str, scope: str) -> list[Definition]:
        """The classes whose members a scope holds. The extensions of anything else stand for it together."""
        if scopes.kind_of(scope) != scopes.EXTENSION:
            return [Definition(path, scope)]
        extended = classes_among(self._bound(path, scope, scopes.EXTENDED) or ())
        return extended or self._extensions_in(path, scopes.name_of(scope))[:1]

    def _member(self, of: Definition, name: str, inherited_only: bool) -> Values | None:
        # Most members are the class's own, and then its ancestors need not be worked out.
        found = None if inherited_only else self._own_member(of, name)
        if found is not None:
            return found
        return first_found(self._own_member(ancestor, name) for ancestor in (self._once(self._lineage, of) or [])[1:])

    def _own_member(self, of: Definition, name: str) -> Values | None:
        parts = self._once(self._parts, of) or [of]
        found = [values for part in parts if (values := self._bound(part.path, part.scope, name)) is not None]
        return united(found) if found else None

    def _lineage(self, of: Definition) -> list[Definition]:
        """Left to right and depth first, except that a shared ancestor comes after all that inherit from it."""
        parts = self._once(self._parts, of) or [of]
        bases = classes_among(united([self._bound(part.path, part.scope, scopes.BASES) or () for part in parts]))
        ancestors = [ancestor for base in bases for ancestor in self._once(self._lineage, base) or ()]
        return [of, *reversed(dict.fromkeys(reversed(ancestors)))]

    def _parts(self, of: Definition) -> list[Definition]:
        """The class, and the blocks elsewhere that add members to it."""
        name = scopes.name_of(of.scope)
        blocks = [block for path in self._project.files_extending(name) for block in self._extensions_in(path, name)]
        return [of, *(block for block in blocks if of in self.held_by(block.path, block.scope))]

    def _extensions_in(self, path: str, name: str) -> list[Definition]:
        blocks = self._project.bound(path, scopes.FILE, scopes.extensions_of(name)) or ()
        return [Definition(path, block.scope) for block in blocks if isinstance(block, Defined)]
