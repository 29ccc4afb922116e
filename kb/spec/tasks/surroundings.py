"""What whoever takes a task must know of its service: the code to start from, who depends on it, and what binds it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from kb.base.progress import silently
from kb.check.rules import Rule
from kb.index.mentions import names_in_code
from kb.index.symbols import Symbol
from kb.query.checkouts import qualified
from kb.query.governance.jurisdiction import Jurisdiction
from kb.query.system.flow import Step, flow
from kb.query.why import governing
from kb.records.graph import Node
from kb.records.tasks import TASKS, Task
from kb.sources.code.grammars import language_of
from kb.sources.ownership import is_foreign, is_test
from kb.spec.checking.draft import Draft
from kb.spec.checking.reality import Reality, folder_of
from kb.spec.checking.rules import covers, reaches, rulebook_for
from kb.spec.citable import may_bind, split_name
from kb.spec.document import citation, cited_in
from kb.spec.writing.paths import trace
from kb.spec.writing.request import Request
from kb.spec.writing.services import Chooser

_MOST = 8
_MOST_WAYS = 5
_MOST_TRACED = 40
_DEPTH = 6
_TITLE_LETTERS = 200


class Surroundings:
    def __init__(self, draft: Draft, reality: Reality, services: Sequence[Node]) -> None:
        self._draft, self._reality, self._services = draft, reality, services
        passages = (one for one in draft.passages if one.role in ("present", "proposal", "decisions", "steps"))
        self._text = "\n".join(
            one.text for one in passages if one.heading.casefold() != "tasks" or one.block.kind != "code"
        )

    def completed(self, task: Task, *, with_code: bool = True) -> Task:
        """Adds what the graph, the code and the records say to a task that has its words and its service."""
        service = self._reality.part(task.service) if task.service else None
        if service and with_code:
            symbols = self._symbols(service, task)
            found = [qualified(service.repo, symbol.path) for symbol in symbols]
            own = [path for path in task.files if service in self._reality.holders(path)]
            files = [*task.files, *([] if own else self.files(service))]
            signatures = [_signature(one, file) for one, file in zip(symbols, found, strict=True) if file in files]
            task = replace(task, files=_once(files), signatures=_once(signatures)[:_MOST])
        rules = list(self._rules(service, task.files)) if service and with_code else []
        return replace(
            task,
            description="\n".join([task.description, *self._linked_decisions(service)]),
            call_paths=self.call_paths(service),
            effects=_once([*task.effects, *(self._effects(service) if service else ())]),
            acceptance=_once([*task.acceptance, *(words for _, words in rules)]),
            decisions=_once([*self._decisions(service, task.files), *(key for key, _ in rules), *task.decisions]),
        )

    def files(self, service: Node) -> tuple[str, ...]:
        """Those that the spec names and that its requests pass, or else those that declare the service's routes."""
        named = [path for path in self._named_files if service in self._reality.holders(path)]
        passed = [qualified(one.repo, one.path) for one in self._steps(service) if one.path]
        declared = [qualified(item.repo, item.path) for one in service.endpoints for item in one.evidence]
        code = [path for path in [*named, *passed] if language_of(path) and not is_foreign(path)]
        files = _once(code or filter(language_of, declared))[:_MOST]
        return files or its_folder(service)

    def contracts(self, service: Node, callers: Sequence[Node]) -> tuple[str, ...]:
        """The files that define its interface: a shared one first, and then the copies that it and its callers keep."""
        rpcs = {
            re.split("[ .]", one.route.partition("/")[0])[-1] for one in service.endpoints if one.route[:4] == "RPC "
        }
        protos = [path for name in sorted(rpcs) for path in self._reality.files_with(f"service {name}", "*.proto")]
        declared = [qualified(item.repo, item.path) for one in service.endpoints for item in one.evidence]
        found = _once([*protos, *(path for path in declared if not language_of(path))])
        shared = [path for path in found if not self._reality.holders(path)]
        copies = [path for path in found if any(one in (service, *callers) for one in self._reality.holders(path))]
        return _once([*shared, *copies])

    def call_paths(self, service: Node | None) -> tuple[str, ...]:
        """The ways that end in it, then those that pass it. All of them, for None."""
        ways = [way for way in self._ways if service is None or any(one.service == service.name for one in way)]
        ways.sort(key=lambda way: service is None or way[-1].service != service.name)
        return _once(map(_in_words, ways))[:_MOST_WAYS]

    @cached_property
    def _named_files(self) -> list[str]:
        return [path for path in self._reality.files_in(self._text) if not is_test(path)]

    @cached_property
    def _ways(self) -> list[list[Step]]:
        """From the routes that the spec names, or else from those that `kb spec new` would, into its other services."""
        names, workspace = {service.name for service in self._services}, self._reality.workspace
        routes = [(service.name, one.route) for service in self._services for one in service.endpoints]
        named = [(name, route) for name, route in routes if re.search(rf"{re.escape(route)}(?![\w/])", self._text)]
        flows = [flow(workspace, route, name, _DEPTH, every_call=False) for name, route in named[:_MOST_TRACED]]
        if routes and not named:
            request = Request(self._draft.title[:_TITLE_LETTERS], services=tuple(dict(routes)))
            flows = trace(workspace, Chooser(self._reality.system, request, silently).chosen(), request).flows
        ways = [way for root in flows for way in _ways_down(root, names)]
        crossing = [way for way in ways if len({step.service for step in way}) > 1]
        ways = [way for way in ways if way in crossing or not any(_lies_in(way[:1], other) for other in crossing)]
        longest = [way for way in ways if not any(way != other and _lies_in(way, other) for other in ways)]
        return sorted(longest, key=lambda way: -len({step.service for step in way}))

    def _steps(self, service: Node) -> list[Step]:
        return [one for way in self._ways for one in way if one.service == service.name and one.kind == "function"]

    def _symbols(self, service: Node, task: Task) -> list[Symbol]:
        """Those that the task names come first."""
        passed = {(one.path, one.name) for one in self._steps(service)}
        own, named = (names_in_code(text) for text in (f"{task.title}\n{task.description}", self._text))
        symbols = [one for path in _once([*task.files, *self.files(service)]) for one in self._reality.symbols_in(path)]

        def is_among(symbol: Symbol, names: set[str]) -> bool:
            return not names.isdisjoint([symbol.name, symbol.name.rpartition(".")[2]])

        wanted = [one for one in symbols if is_among(one, own)]
        wanted += [one for one in symbols if (one.path, one.name) in passed]
        wanted += [one for one in symbols if is_among(one, named) or (one.signature and one.signature in self._text)]
        return wanted or [one for one in symbols if one.kind in ("function", "method")][:3]

    def _effects(self, service: Node) -> Iterator[str]:
        for link in self._reality.links(target=service):
            if link.source.kind == "service":
                through = f" ({', '.join(link.edge.through[:3])})" if link.edge.through else ""
                fate = (
                    "changes in a task of its own" if link.source in self._services else "must go on working as it is"
                )
                yield f"{link.source.name} calls {service.name}{through}, and {fate}."
        for link in self._reality.consumers(service):
            yield f"{link.source.name} consumes what {service.name} publishes on {link.target.name}."
        for store in (link.target for link in self._reality.links(service) if link.target.kind == "datastore"):
            if others := sorted({link.source.name for link in self._reality.links(target=store)} - {service.name}):
                yield f"{service.name} shares {store.name} with {', '.join(others)}."

    def _decisions(self, service: Node | None, files: Iterable[str]) -> list[str]:
        """Those that govern its code, and those that the spec rests on, unless they are about other services."""
        catalog, jurisdiction = self._reality.catalog, Jurisdiction(self._reality.catalog)
        for repo, path in map(self._reality.split, files):
            if repo is None:
                jurisdiction.add_path(path)
        if service and service.repo is None and folder_of(service):
            jurisdiction.add_path(folder_of(service))
        cited = _once([*self._draft.listed("cites"), *cited_in(self._draft.body)])
        rested_on = [
            one.id
            for one in filter(None, map(catalog.summaries.get, cited))
            if service is None or service.name in one.services or not (one.services or one.applies_to)
        ]
        return [key for key in (*jurisdiction.ranked(), *rested_on) if self.binds(key)]

    def binds(self, record_id: str) -> bool:
        header = self._reality.catalog.headers.get(record_id)
        return bool(header and may_bind(header))

    def _linked_decisions(self, service: Node | None) -> Iterator[str]:
        """`decisions` holds this repository's ids, so those of the service's own repository are cited in words."""
        for name in cited_in(self._draft.body.partition(f"\n{TASKS}\n")[0]):
            repo, key = split_name(name)
            catalog = self._reality.citable.catalog_of(repo) if service and repo and repo == service.repo else None
            if service and catalog and self._reality.citable.binds(name):
                one = catalog.summaries[key]
                is_general = not (one.services or one.applies_to)
                is_named = not {service.name, *service.aliases}.isdisjoint(one.services)
                if is_general or is_named or key in governing(catalog, {folder_of(service): None}):
                    yield f"It rests on {citation(name)}."

    @cached_property
    def _rules_in_force(self) -> list[Rule]:
        return [rule for rule in rulebook_for(self._reality).rules if not rule.fault]

    def _rules(self, service: Node, files: Iterable[str]) -> Iterator[tuple[str, str]]:
        for rule in self._rules_in_force:
            covered = (covers(rule, file, self._reality) for file in files)
            if reaches(rule, service) or (rule.kind != "edge" and any(covered)):
                words = f"{rule_opening(rule.decision.label)} {rule}. {rule.hint}"
                yield rule.decision.id, words.strip()


def its_folder(service: Node) -> tuple[str, ...]:
    """What a task names when none of the service's files is known. Nothing, if that is this whole repository."""
    folder = qualified(service.repo, folder_of(service))
    return (folder,) if folder else ()


def rule_opening(label: str) -> str:
    """How a criterion begins that repeats a rule of that decision."""
    return f"`kb check` passes: {label} forbids"


def _ways_down(step: Step, services: set[str]) -> list[list[Step]]:
    """Each way from the step to a store, or to where it ends inside the services."""
    if step.service not in services or (step.kind == "edge" and not step.path):
        return []
    if below := [[step, *way] for inner in step.steps for way in _ways_down(inner, services)]:
        return below
    if step.kind == "edge":
        leaves_them = step.name.startswith("calls ") and step.name.partition(" ")[2] not in services
        return [] if leaves_them else [[step]]
    handler = [one for one in step.steps if one.kind == "function"][:1]
    return [[step, *handler]] if step.kind == "endpoint" else []


def _lies_in(part: list[Step], whole: list[Step]) -> bool:
    inner, outer = ("\0".join(["", *map(_step_name, way), ""]) for way in (part, whole))
    return inner in outer


def _in_words(way: list[Step]) -> str:
    """An edge is named only at the end, since the step that it leads to says more."""
    return " → ".join(_step_name(step) for step in way if step.kind != "edge" or step is way[-1])


def _step_name(step: Step) -> str:
    return f"{step.service} {step.name}" if step.kind == "endpoint" else step.name


def _signature(symbol: Symbol, file: str) -> str:
    return f"{' '.join((symbol.signature or symbol.name).split())} ({file})"


def _once(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))
