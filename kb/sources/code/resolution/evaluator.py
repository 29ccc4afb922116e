"""Follows an expression through scopes, imports, receivers and assignments, to what it may be."""

from kb.sources.code import expressions as ex
from kb.sources.code import scopes
from kb.sources.code.languages.language import Language
from kb.sources.code.resolution.classes import Classes
from kb.sources.code.resolution.collections import gives_an_item, gives_the_items
from kb.sources.code.resolution.modules import Modules
from kb.sources.code.resolution.project import Project
from kb.sources.code.resolution.values import (
    CollectionMethod,
    Container,
    Definition,
    Module,
    Object,
    Value,
    Values,
    classes_among,
    first_found,
    instances,
    united,
)
from kb.sources.code.resolution.variables import Variables


class Evaluator:
    def __init__(self, project: Project, language: Language) -> None:
        self._project = project
        self._language = language
        self._variables = Variables(project, self._evaluate)
        self._classes = Classes(project, self._variables)
        self._modules = Modules(project, language, self._variables, self._member)
        self.evaluate = self._variables.evaluate

    def called(self, path: str, callee: ex.Expression) -> list[Definition]:
        """The functions that a call runs."""
        return [function for value in self.evaluate(path, callee) for function in self._functions_run(value)]

    def _evaluate(self, path: str, expression: ex.Expression) -> Values:
        # The commonest come first. A `match` statement is much slower.
        if isinstance(expression, ex.Name):
            return self._visible(path, expression.scope, expression.text) or ()
        if isinstance(expression, ex.Member):
            owners = self.evaluate(path, expression.of)
            if len(owners) == 1:
                return self._member(owners[0], expression.name) or ()
            return united([self._member(owner, expression.name) or () for owner in owners])
        if isinstance(expression, ex.Defined):
            return (Definition(path, expression.scope),)
        if isinstance(expression, ex.Imported):
            return self._modules.imported(path, expression.module)
        if isinstance(expression, (ex.This, ex.Super)):
            inherited_only = isinstance(expression, ex.Super)
            return tuple([Object(held, inherited_only) for held in self._classes.held_by(path, expression.scope)])
        if isinstance(expression, ex.Result):
            return united([self._result(value) for value in self.evaluate(path, expression.callee)])
        if isinstance(expression, ex.Overload):
            return self._overloads(self.evaluate(path, expression.callee), expression.arguments)
        if isinstance(expression, ex.Instance):
            objects = instances(self.evaluate(path, expression.declared))
            return objects or (self.evaluate(path, expression.otherwise) if expression.otherwise else ())
        if isinstance(expression, ex.Either):
            return self._variables.any_of(path, expression.choices)
        if isinstance(expression, ex.Collection):
            return (Container(path, expression),)
        if isinstance(expression, ex.Item):
            return united([self._item(value, expression.key) for value in self.evaluate(path, expression.of)])
        if isinstance(expression, ex.Parameter):
            return self._passed(path, expression)
        return (Module(expression.key),) if isinstance(expression, ex.Package) else ()

    def _visible(self, path: str, start: str, name: str) -> Values | None:
        scope = start
        while scope != scopes.FILE:
            if not scopes.holds_members(scope):
                found = self._variables.bound(path, scope, name)
            elif self._language.implicit_this:
                found = first_found(self._classes.member(held, name) for held in self._classes.held_by(path, scope))
            elif scope == start and self._language.body_sees_members:
                found = self._variables.bound(path, scope, name)
            else:
                found = None
            if found is not None:
                return found
            scope = scopes.parent_of(scope)
        return self._modules.top_level(path, name)

    def _member(self, value: Value, name: str) -> Values | None:
        if isinstance(value, Object):
            return self._classes.member(value.of, name, value.inherited_only)
        if isinstance(value, Module):
            return self._modules.member(value.key, name)
        if isinstance(value, Container):
            if value.declared and (gives_an_item(name) or gives_the_items(name)):
                return (CollectionMethod(self._item(value, None) if gives_an_item(name) else (value,)),)
            return self._variables.once(self._entries, value, name) or None
        if isinstance(value, Definition) and scopes.holds_members(value.scope):
            return self._classes.member(value, name)
        return None

    def _overloads(self, values: Values, arguments: int) -> Values:
        """A class's own methods hide no inherited one that takes other arguments."""
        methods = [value for value in values if isinstance(value, Definition)]
        if not methods:
            return values
        if fitting := [method for method in methods if self._takes(method, arguments)]:
            return tuple(fitting)
        holder, name = scopes.parent_of(methods[0].scope), scopes.name_of(methods[0].scope)
        for held in self._classes.held_by(methods[0].path, holder) if scopes.holds_members(holder) else ():
            for inherited in self._classes.inherited(held, name):
                if found := [one for one in inherited if isinstance(one, Definition) and self._takes(one, arguments)]:
                    return tuple(found)
        return ()

    def _takes(self, function: Definition, arguments: int) -> bool:
        for arity in self._project.bound(function.path, function.scope, scopes.ARITY) or ():
            if isinstance(arity, ex.Arity):
                return arity.least <= arguments and (arity.most is None or arguments <= arity.most)
        return True

    def _functions_run(self, value: Value) -> list[Definition]:
        found: Values | None = None
        match value:
            case Definition() if not scopes.holds_members(value.scope):
                return [value]
            case Definition() | Object(inherited_only=True):
                found = self._member(value, scopes.CONSTRUCTOR)
            case Object() if self._language.call_method:
                found = self._member(value, self._language.call_method)
            case Module(key):
                exported = (item for item in self._modules.default_export(key) if not isinstance(item, Module))
                return [function for item in exported for function in self._functions_run(item)]
        return [item for item in found or () if isinstance(item, Definition) and not scopes.holds_members(item.scope)]

    def _result(self, callee: Value) -> Values:
        if isinstance(callee, CollectionMethod):
            return callee.result
        meant = self._modules.default_export(callee.key) if isinstance(callee, Module) else (callee,)
        if classes := classes_among(meant):
            return instances(classes)
        if self._language.bare_calls and isinstance(callee, Object):
            return (callee,)
        functions = self._functions_run(callee)
        return united([self._variables.bound(found.path, found.scope, scopes.RETURNS) or () for found in functions])

    def _item(self, value: Value, key: str | None) -> Values:
        if not isinstance(value, Container):
            # A class with type arguments is still that class.
            return tuple(classes_among((value,)))
        # A container's items may be made from its own items, and following each of them anew would never end.
        values = self._variables.once(self._items, value, key) or ()
        return instances(values) if value.declared else values

    def _items(self, container: Container, key: str | None) -> Values:
        chosen = (item for held_at, item in container.contents.items if _may_be_at(key, held_at))
        return self._variables.any_of(container.path, chosen)

    def _entries(self, container: Container, name: str) -> Values:
        return self._variables.any_of(container.path, (item for key, item in container.contents.items if key == name))

    def _passed(self, path: str, parameter: ex.Parameter) -> Values:
        arguments = []
        for call, on_class in self._variables.once(self._calls_to, Definition(path, parameter.scope)) or ():
            # `Cart.add(cart, item)` passes the receiver as an argument.
            keys = (str(parameter.position + (parameter.after_receiver and on_class)), parameter.name)
            arguments += [item for key, item in call.arguments.items if key in keys]
        return self._variables.any_of(path, arguments)

    def _calls_to(self, function: Definition) -> list[tuple[ex.Passing, bool]]:
        """Those in its own file, each with whether it is made on the class and not on an object."""
        path, name = function.path, scopes.name_of(function.scope)
        constructs = name in self._language.constructors
        if constructs:
            name = scopes.name_of(scopes.parent_of(function.scope))
        return [
            (call, not constructs and self._is_on_class(path, call.callee))
            for call in self._project.bound(path, scopes.FILE, scopes.calls_to(name)) or ()
            if isinstance(call, ex.Passing) and function in self.called(path, call.callee)
        ]

    def _is_on_class(self, path: str, callee: ex.Expression) -> bool:
        return isinstance(callee, ex.Member) and bool(classes_among(self.evaluate(path, callee.of)))


def _may_be_at(key: str | None, held_at: str | None) -> bool:
    if key is None or held_at is None:
        return True
    if key == ex.COMPUTED:
        return not held_at.lstrip("-").isdigit()
    return key == held_at
