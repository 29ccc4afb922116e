"""Answers about the code in a working tree."""

from collections.abc import Sequence

from kb.base.text import counted
from kb.query.briefing.asking import Asking
from kb.query.briefing.items import Item, Sheet, code_item, in_turns
from kb.query.briefing.parts import part_item
from kb.query.briefing.records import record_item
from kb.query.calls import Step
from kb.query.checkouts import open_checkouts
from kb.query.code_search import CodeAnswer, CodeHit, search_code
from kb.query.system.evidence import Locator
from kb.query.system.impact import impact
from kb.query.system.workspace import Workspace

_IMPACT_SECTIONS = ("decisions", "services", "callers", "importers", "changed together")


def found_in_code(asking: Asking, query: str, count: int, services: Sequence[str]) -> Sheet:
    answer = search_code(asking.repository, query, count=count, services=services, progress=asking.progress)
    return asking.sheet([hit_item(hit, hit.snippet) for hit in answer.results], notes_on(answer), reads_code=True)


def hit_item(hit: CodeHit, text: str) -> Item:
    return code_item("code", hit.id, hit.repo, f"{hit.path}:{hit.line}-{hit.end_line}", text)


def notes_on(answer: CodeAnswer) -> list[str]:
    """A large repository always has some files that cannot be read, which must not crowd out the answer."""
    unread = answer.problems
    return [
        *answer.notes,
        *([f"{counted(len(unread), 'file')} could not be read in full, as {unread[0]}"] if unread else []),
    ]


def impact_of(asking: Asking, target: str, depth: int) -> Sheet:
    system = asking.system if asking.store.tip else None
    with open_checkouts(asking.repository, asking.progress) as checkouts:
        found = impact(Workspace(checkouts, system), target, asking.folder, depth)
    services = []
    if system:
        locator = Locator(system)
        services = [part_item("services", system, locator, system.require(name), why) for name, why in found.services]
    together = "{0.together} of the last {0.of} commits"
    groups = [
        [record_item("decisions", summary, why) for summary, why in found.decisions if asking.may_see(summary)],
        services,
        [_caller(step, found.repo) for step in found.callers],
        [code_item("importers", path, found.repo, path) for path in found.importers],
        [code_item("changed together", one.path, found.repo, one.path, together.format(one)) for one in found.coupled],
    ]
    notes = [] if system else ["There is no knowledge branch, so no services or decisions are known."]
    return asking.sheet(in_turns(groups), notes, reads_code=True, sections=_IMPACT_SECTIONS)


def _caller(step: Step, repo: str | None) -> Item:
    edge = step.edge
    name = ":".join(filter(None, [edge.source.path, edge.source.name]))
    through = f", {step.depth} calls away" if step.depth > 1 else ""
    return code_item("callers", name, repo, f"{edge.source.path}:{edge.lines[0]}", f"calls {edge.target.name}{through}")
