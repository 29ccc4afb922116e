"""Links a file's references to the symbols and files that they mean."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from kb.sources.code import scopes
from kb.sources.code.expressions import Expression, Member
from kb.sources.code.languages import entry_for
from kb.sources.code.outline import Reference
from kb.sources.code.resolution.evaluator import Evaluator
from kb.sources.code.resolution.project import Project
from kb.sources.code.resolution.values import Definition, Module

# A path, and a dotted name in it.
_Target = tuple[str, str]
_UNRESOLVED = [(None, None)]


class Link(NamedTuple):
    """A reference and one of its targets. An unresolved reference has none."""

    path: str
    kind: str
    source: str
    line: int
    name: str
    target_path: str | None
    target: str | None


def links_of(path: str, references: Iterable[Reference], project: Project) -> list[Link]:
    evaluator = Evaluator(project, entry_for(path))

    @cache
    def called(callee: Expression) -> list[_Target]:
        functions = evaluator.called(path, callee)
        return [(found.path, scopes.dotted(found.scope)) for found in functions if scopes.name_of(found.scope)]

    def inherited(base: Expression) -> list[_Target]:
        values = evaluator.evaluate(path, base)
        return [(found.path, scopes.dotted(found.scope)) for found in values if isinstance(found, Definition)]

    def imported(item: Expression) -> list[_Target]:
        values = evaluator.evaluate(path, item)
        files = [found.path for found in values if isinstance(found, Definition)]
        if isinstance(item, Member) and not (files and entry_for(path).package_scope):
            values += evaluator.evaluate(path, item.of)
        files += [file for found in values if isinstance(found, Module) for file in project.files_of(found.key)]
        return [(file, "") for file in files if file != path]

    finders: dict[str, Callable[[Expression], list[_Target]]] = {
        "call": called,
        "inherit": inherited,
        "import": imported,
    }
    links = (
        Link(path, reference.kind, reference.source, reference.line, reference.name, *target)
        for reference in references
        for target in (reference.target and finders[reference.kind](reference.target)) or _UNRESOLVED
    )
    return list(dict.fromkeys(links))
