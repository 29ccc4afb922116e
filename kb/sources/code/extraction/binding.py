"""Works out what each name in a file is bound to, and what the file refers to."""

from kb.sources.code import scopes
from kb.sources.code.expressions import (
    Collection,
    Defined,
    Expression,
    Imported,
    Item,
    Member,
    Name,
    Parameter,
    Passing,
    Result,
    This,
)
from kb.sources.code.extraction.blocks import Block, Blocks
from kb.sources.code.extraction.matches import Match, line_of, text_of
from kb.sources.code.extraction.overloads import arity_of
from kb.sources.code.extraction.reading import ExpressionReader, unquoted
from kb.sources.code.languages.language import CLASS_NAME, Language
from kb.sources.code.outline import Outline, Reference, ReferenceKind


class Binder:
    """Fills in an outline's bindings, references and package."""

    def __init__(self, language: Language, blocks: Blocks, reader: ExpressionReader, outline: Outline) -> None:
        self._language = language
        self._blocks = blocks
        self._reader = reader
        self._outline = outline
        # The names of the functions, and of the classes, that have a parameter of no declared type.
        self._untyped: set[str] = set()

    def run(self) -> None:
        for block, match in self._blocks.defined:
            self._define(block, match)
        declaring = {
            "receiver": self._receiver,
            "parameter": self._parameter,
            "bind": self._variable,
            "export": self._export,
            "import": self._import,
            "base": self._base,
            "return": self._return,
            "package": self._package,
            "docstring": self._docstring,
        }
        # These may depend on declarations further down.
        using = {"assign": self._variable, "call": self._call}
        for handlers in (declaring, using):
            for block, match in self._blocks.placed:
                if handler := handlers.get(match.role):
                    handler(block, match)

    def _bind(self, scope: str, name: str, value: Expression | None) -> None:
        values = self._outline.bindings.setdefault(scopes.slot(scope, name), [])
        if value:
            values.append(value)

    def _refer(self, kind: ReferenceKind, block: Block, match: Match, name: str, target: Expression | None) -> None:
        # A chain of calls may run over many lines.
        callee = (match.part("callee") or match.part("name")) if kind == "call" else None
        line = callee.end_point[0] + 1 if callee else line_of(match.node)
        self._outline.references.append(Reference(kind, scopes.dotted(block.scope), line, name, target))

    def _define(self, block: Block, match: Match) -> None:
        outer, defined = block.outer, Defined(block.scope)
        if scopes.kind_of(block.scope) == scopes.EXTENSION:
            extended = self._reader.read(match.part("owner") or match.part("name"), outer)
            self._bind(block.scope, scopes.EXTENDED, extended)
            self._bind(scopes.FILE, scopes.extensions_of(block.name), defined)
            return
        if block.declares_result:
            self._bind(block.scope, scopes.RETURNS, self._reader.typed(match, None, block))
        if self._language.overloads and match.role == "function" and (arity := arity_of(match.node)):
            self._bind(block.scope, scopes.ARITY, arity)
        is_member = scopes.holds_members(outer.scope)
        named_as_class = block.name == outer.name and CLASS_NAME in self._language.constructors
        if is_member and (named_as_class or block.name in self._language.constructors):
            self._bind(outer.scope, scopes.CONSTRUCTOR, defined)
        if block.name and (not named_as_class if is_member else match.variant != "member"):
            self._bind(outer.scope, block.name, Result(defined) if match.variant == "property" else defined)

    def _receiver(self, block: Block, match: Match) -> None:
        name = text_of(match.node)
        if not block.holder or block.outer.scope != block.holder:
            self._bind(block.scope, name, None)
        elif match.variant == "class":
            self._bind(block.scope, name, Defined(block.holder))
        else:
            block.receiver = name

    def _parameter(self, block: Block, match: Match) -> None:
        name = match.text("name") or text_of(match.node)
        value = self._reader.typed(match, self._reader.read(match.part("value"), block.outer), block.outer)
        self._bind(block.scope, name, value)
        if "type" not in match.captures and block.name:
            self._bind(block.scope, name, Parameter(block.scope, block.parameters, name, bool(block.receiver)))
            self._untyped.add(block.outer.name if block.name in self._language.constructors else block.name)
        if match.variant == "field" and block.holder:
            self._bind(block.holder, name, value)
        block.parameters += 1

    def _variable(self, block: Block, match: Match) -> None:
        value = self._reader.read(match.part("value"), block)
        if value and match.variant == "each":
            value = Item(value, None)
        if value and (field := match.text("field")):
            value = Member(value, field)
        value = self._reader.typed(match, value, block)
        name = match.text("name")
        # A constructor's prototype must not hide its class.
        if name and (value or name != block.name or block.scope != block.holder):
            self._bind(block.scope, name, value)
        for target in match.captures.get("target", ()):
            self._store(self._reader.read(target, block), value, declares=match.role == "bind")

    def _store(self, target: Expression | None, value: Expression | None, *, declares: bool) -> None:
        match target:
            case Name():
                scope = target.scope if declares else self._declaring_scope(target.scope, target.text)
                self._bind(scope, target.text, value)
            case Member(This(scope), name) if value:
                self._bind(scope, name, value)
            case Item(whole, key) if value and (not isinstance(whole, Name) or self._is_variable(whole)):
                self._store(whole, Collection(((key, value),)), declares=False)
            case Collection(items):
                for key, item in items:
                    self._store(item, value and Item(value, key), declares=declares)

    def _declaring_scope(self, start: str, name: str) -> str:
        scope = start
        while scopes.slot(scope, name) not in self._outline.bindings:
            if scope == scopes.FILE:
                return start
            scope = scopes.parent_of(scope)
        return scope

    def _is_variable(self, name: Name) -> bool:
        scope = self._declaring_scope(name.scope, name.text)
        values = self._outline.bindings.get(scopes.slot(scope, name.text))
        if values is None or scopes.holds_members(scope):
            return False
        return not any(isinstance(value, Defined) for value in values)

    def _export(self, block: Block, match: Match) -> None:
        self._bind(scopes.FILE, match.text("name") or "", self._reader.read(match.part("value"), block))

    def _import(self, block: Block, match: Match) -> None:
        module, name = unquoted(" ".join(map(text_of, match.captures.get("module", ())))) or "", match.text("name")
        source = self._reader.read(match.part("value"), block) or Imported(module)
        value = Member(source, name) if name else source
        self._refer("import", block, match, module, value)
        if match.variant == "all":
            self._bind(scopes.FILE, scopes.WILDCARDS if isinstance(source, Imported) else scopes.VALUE_WILDCARDS, value)
        elif match.variant == "global":
            self._bind(scopes.FILE, scopes.GLOBAL_WILDCARDS, value)
        elif local := match.text("alias") or name or (self._language.local_name and self._language.local_name(module)):
            self._bind(block.scope, local, value)

    def _base(self, block: Block, match: Match) -> None:
        seen_from = block if match.variant == "inner" else block.outer
        if block.holder and (base := self._reader.read(match.node, seen_from)):
            self._bind(block.holder, scopes.BASES, base)
            self._refer("inherit", block, match, text_of(match.node), base)

    def _return(self, block: Block, match: Match) -> None:
        if not block.declares_result and (value := self._reader.read(match.node, block)):
            self._bind(block.scope, scopes.RETURNS, value)

    def _package(self, block: Block, match: Match) -> None:
        self._outline.package = self._outline.package or text_of(match.node)

    def _docstring(self, block: Block, match: Match) -> None:
        block.docstring = block.docstring or text_of(match.node)

    def _call(self, block: Block, match: Match) -> None:
        callee = self._reader.callee(match, block)
        name = callee.name if isinstance(callee, Member) else self._reader.called_name(match)
        if self._language.bare_calls and isinstance(callee, Name) and self._is_variable(callee):
            return
        if callee or name:
            self._refer("call", block, match, name, self._reader.overload(callee, match))
        if callee and name in self._untyped and (arguments := match.part("arguments")):
            passed = self._reader.items(arguments, block)
            if passed.items:
                self._bind(scopes.FILE, scopes.calls_to(name), Passing(callee, passed))
