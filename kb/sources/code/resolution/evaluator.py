"""Follows an expression through scopes, imports, receivers and assignments, to what it may be."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from kb.sources.code import expressions as ex
from kb.sources.code import scopes
from kb.sources.code.languages.language import Language
from kb.sources.code.resolution.ancestry import linearised
from kb.sources.code.resolution.project import Project
from kb.sources.code.resolution.values import Container, Definition, Module, Object, Value, Values, united

T = TypeVar("T")

_MOST_STEPS_DEEP = 60


class Evaluator:
    """One for each file: what is remembered depends on where a cycle was entered, so sharing it would make an update
    differ from a full build.

    A look-up gives None for a name that is not there, and () for one whose value is unknown.
    """

    def __init__(self, project: Project, language: Language) -> None:
        self._project = project
        self._language = language
        self._known: dict[Hashable, Any] = {}
        self._depth = 0

    def evaluate(self, path: str, expression: ex.Expression) -> Values:
        if self._depth > _MOST_STEPS_DEEP:
            return ()
        self._depth += 1
        values = self._evaluate(path, expression)
        self._depth -= 1
        return values

    def called(self, path: str, callee: ex.Expression) -> list[Definition]:
        """The functions that a call runs."""
        return [function for value in self.evaluate(path, callee) for function in self._functions_run(value)]

    def _evaluate(self, path: str, expression: ex.Expression) -> Values:
        match expression:
            case ex.Name(scope, name):
                return self._once(self._visible, path, scope, name) or ()
            case ex.Member(of, name):
                return united(self._member(value, name) or () for value in self.evaluate(path, of))
            case ex.Defined(scope):
                return (Definition(path, scope),)
            case ex.This(scope) | ex.Super(scope):
                return tuple(Object(held, isinstance(expression, ex.Super)) for held in self._classes(path, scope))
            case ex.Imported(module):
                return self._once(self._module, path, module) or ()
            case ex.Package(key):
                return (Module(key),)
            case ex.Result(callee):
                return united(map(self._result, self.evaluate(path, callee)))
            case ex.Instance(declared, otherwise):
                objects = _instances(self.evaluate(path, declared))
                return objects or (self.evaluate(path, otherwise) if otherwise else ())
            case ex.Either(choices):
                return self._all(path, choices)
            case ex.Collection():
                return (Container(path, expression),)
            case ex.Item(of, key):
                return united(self._item(value, key) for value in self.evaluate(path, of))
            case ex.Parameter():
                return self._passed(path, expression)
        return ()

    def _once(self, work: Callable[..., T], *arguments: Hashable) -> T | None:
        """Work that is asked for while it is under way is a cycle, and gives None."""
        key = (work.__name__, *arguments)
        if key not in self._known:
            self._known[key] = None
            self._known[key] = work(*arguments)
        known: T | None = self._known[key]
        return known

    def _all(self, path: str, expressions: Iterable[ex.Expression]) -> Values:
        return united([self.evaluate(path, expression) for expression in expressions])

    def _bound(self, path: str, scope: str, name: str) -> Values | None:
        expressions = self._project.bound(path, scope, name)
        if not expressions:
            return None if expressions is None else ()
        key = (path, scope, name)
        if key not in self._known:
            self._known[key] = ()
            self._known[key] = self._all(path, expressions)
        values: Values = self._known[key]
        return values

    def _visible(self, path: str, start: str, name: str) -> Values | None:
        scope = start
        while scope != scopes.FILE:
            if not scopes.holds_members(scope):
                found = self._bound(path, scope, name)
            elif self._language.implicit_this:
                found = _first(self._member(held, name) for held in self._classes(path, scope))
            else:
                found = self._bound(path, scope, name) if scope == start else None
            if found is not None:
                return found
            scope = scopes.parent_of(scope)
        return self._once(self._top_level, path, name)

    def _top_level(self, path: str, name: str) -> Values | None:
        found = self._bound(path, scopes.FILE, name)
        if found is None and self._language.package_scope:
            found = _first(self._member(own, name) for own in self._bound(path, scopes.FILE, scopes.PACKAGE) or ())
        if found is None:
            wildcards = self._bound(path, scopes.FILE, scopes.WILDCARDS) or ()
            found = _first(self._member(source, name) for source in wildcards)
        return found

    def _module(self, path: str, module: str) -> Values:
        key = self._language.locate(module, path, self._project.files_of)
        return () if key is None else (Module(key),)

    def _member(self, value: Value, name: str) -> Values | None:
        match value:
            case Object(of, inherited_only):
                return self._once(self._class_member, of, name, inherited_only)
            case Definition(_, scope) if scopes.holds_members(scope):
                return self._once(self._class_member, value, name, False)
            case Module(key):
                return self._module_member(key, name)
            case Container():
                return self._item(value, name, exactly=True) or None
        return None

    def _module_member(self, key: str, name: str) -> Values | None:
        project, language = self._project, self._language
        if language.package_scope:
            paths = project.files_declaring(key, name)
            found = united(self._bound(path, scopes.FILE, name) or () for path in paths) if paths else None
        else:
            found = _first(self._once(self._top_level, path, name) for path in project.files_of(key))
        if not found and (separator := language.submodule_separator):
            inner = f"{key}{separator}{name}" if key else name
            if project.files_of(inner) or project.files_of(inner + separator):
                return (Module(inner),)
        if found is None and language.default_export not in (None, name):
            return _first(self._once(self._member, value, name) for value in self._default_export(key))
        return found

    def _default_export(self, key: str) -> Values:
        name = self._language.default_export
        return (self._module_member(key, name) or ()) if name else ()

    def _class_member(self, of: Definition, name: str, inherited_only: bool) -> Values | None:
        for ancestor in (self._once(self._lineage, of) or [of])[inherited_only:]:
            parts = self._once(self._parts, ancestor) or [ancestor]
            found = [values for part in parts if (values := self._bound(part.path, part.scope, name)) is not None]
            if found:
                return united(found)
        return None

    def _lineage(self, of: Definition) -> list[Definition]:
        parts = self._once(self._parts, of) or [of]
        bases = united(self._bound(part.path, part.scope, scopes.BASES) or () for part in parts)
        lineages = [self._once(self._lineage, base) or [] for base in _classes_among(bases)]
        return [of, *linearised(lineages)]

    def _parts(self, of: Definition) -> list[Definition]:
        """The class, and the blocks elsewhere that add members to it."""
        name = scopes.name_of(of.scope)
        paths = self._project.files_extending(name)
        blocks = united(self._bound(path, scopes.FILE, scopes.extensions_of(name)) or () for path in paths)
        return [of, *(block for block in _classes_among(blocks) if of in self._classes(block.path, block.scope))]

    def _classes(self, path: str, scope: str) -> list[Definition]:
        """The classes whose members a scope holds. An extension of an outside class stands for itself."""
        extended = self._bound(path, scope, scopes.EXTENDED) if scopes.kind_of(scope) == scopes.EXTENSION else None
        return _classes_among(extended or ()) or [Definition(path, scope)]

    def _functions_run(self, value: Value) -> list[Definition]:
        found: Values | None = None
        match value:
            case Definition(_, scope) if not scopes.holds_members(scope):
                return [value]
            case Definition() | Object(inherited_only=True):
                found = self._member(value, scopes.CONSTRUCTOR)
            case Object() if self._language.call_method:
                found = self._member(value, self._language.call_method)
            case Module(key):
                exported = (item for item in self._default_export(key) if not isinstance(item, Module))
                return [function for item in exported for function in self._functions_run(item)]
        return [item for item in found or () if isinstance(item, Definition) and not scopes.holds_members(item.scope)]

    def _result(self, callee: Value) -> Values:
        meant = self._default_export(callee.key) if isinstance(callee, Module) else (callee,)
        if classes := _classes_among(meant):
            return _instances(classes)
        functions = self._functions_run(callee)
        return united(self._bound(function.path, function.scope, scopes.RETURNS) or () for function in functions)

    def _item(self, value: Value, key: str | None, *, exactly: bool = False) -> Values:
        if not isinstance(value, Container):
            # A class with type arguments is still that class.
            return tuple(_classes_among((value,)))
        items = value.contents.items
        chosen = (item for at, item in items if at == key or (not exactly and None in (at, key)))
        values = self._all(value.path, chosen)
        return _instances(values) if value.declared else values

    def _passed(self, path: str, parameter: ex.Parameter) -> Values:
        name = scopes.name_of(parameter.scope)
        if name in self._language.constructors:
            name = scopes.name_of(scopes.parent_of(parameter.scope))
        function, arguments = Definition(path, parameter.scope), []
        for call in self._project.bound(path, scopes.FILE, scopes.calls_to(name)) or ():
            if isinstance(call, ex.Passing) and function in self.called(path, call.callee):
                position = parameter.position + (parameter.after_receiver and self._is_on_class(path, call.callee))
                arguments += [item for key, item in call.arguments.items if key in (str(position), parameter.name)]
        return self._all(path, arguments)

    def _is_on_class(self, path: str, callee: ex.Expression) -> bool:
        """`Cart.add(cart, item)` passes the receiver as an argument."""
        if not isinstance(callee, ex.Member):
            return False
        return bool(_classes_among(self.evaluate(path, callee.of))) and not _classes_among(self.evaluate(path, callee))


def _first(candidates: Iterable[Values | None]) -> Values | None:
    return next((found for found in candidates if found is not None), None)


def _classes_among(values: Iterable[Value]) -> list[Definition]:
    return [value for value in values if isinstance(value, Definition) and scopes.holds_members(value.scope)]


def _instances(types: Iterable[Value]) -> Values:
    found: list[Value] = []
    for value in types:
        if isinstance(value, Definition) and scopes.holds_members(value.scope):
            found.append(Object(value))
        elif isinstance(value, Container):
            found.append(Container(value.path, value.contents, declared=True))
        elif isinstance(value, Object):
            found.append(value)
    return tuple(found)
