"""What kb says on a pull request of code."""

import contextlib
from collections.abc import Iterator, Sequence

from kb.base.errors import Unreadable
from kb.base.markdown import code, plain
from kb.base.text import counted, first_few
from kb.check.change import Change
from kb.check.effects import DEPENDS, effects_of
from kb.check.rules import Ruling
from kb.check.trial import Text
from kb.check.verdict import Finding, Verdict, by_cause
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.query.why import governing
from kb.records.summary import Summary
from kb.review.links import file_url, linked
from kb.review.picture import draw

_ITEMS_SHOWN = 25
_FILES_SHOWN = 3


class Comment:
    def __init__(self, verdict: Verdict) -> None:
        self._verdict, self._change = verdict, verdict.change
        self._effects = effects_of(self._change)
        self._store = self._change.sides.store
        # A link is of use only to a commit that the forge has.
        self._head = self._change.repository.commit_of("HEAD") if self._change.mode == "diff" else None
        sections = {
            "Violations": list(self._violations()),
            "Rules that this change lifts": list(self._lifted()),
            "Waived": [f"{self._found(one)} {plain(one.waiver or '')}" for one in verdict.waived],
            "Not checked": [plain(str(one).removeprefix("not checked: ")) for one in verdict.unchecked],
            "Decisions that govern these files": list(self._governing()),
            "Edges and dependencies": list(self._graph_changes()),
        }
        self.has_news = any(sections.values())
        parts = (f"#### {title}\n\n{_listed(items)}" for title, items in sections.items() if items)
        self.markdown = "\n\n".join([f"### kb: {self._headline()}", *parts, *self._picture()])

    def _headline(self) -> str:
        verdict, noun = self._verdict, "violation" if self._change.mode == "all" else "new violation"
        found = counted(len(verdict.violations), noun) if verdict.violations else f"no {noun}s"
        return found + (", but not every rule was checked" if verdict.unchecked else "")

    def _violations(self) -> Iterator[str]:
        for findings in by_cause(self._verdict.violations):
            rule = findings[0].rule
            lines = [f"{self._record(rule.decision)} forbids {_subject(findings[0])}. {plain(rule.decision.reason)}"]
            lines += [f"  - Hint: {plain(rule.hint)}"] if rule.hint else []
            places = [f"{self._place(one.path, one.line)} {code(one.text)}" for one in findings]
            yield "\n".join([*lines, _listed(places, indent="  ")])

    def _lifted(self) -> Iterator[str]:
        for rule, how in self._verdict.lifted.items():
            places = [self._place(one.path, one.line) for one in self._verdict.excused if one.rule == rule]
            broken = f" It is broken at {first_few(places, _FILES_SHOWN)}." if places else ""
            forbids = f"{self._record(rule.decision)} forbids the {rule.kind} {code(rule.target)}"
            yield f"{forbids}, but this change {plain(how)}.{broken}"

    def _governing(self) -> Iterator[str]:
        if not self._store.tip:
            return
        catalog = Catalog(self._store, REVIEWED)
        for record_id, paths in governing(catalog, _texts(self._change)).items():
            yield f"{self._record(catalog.summaries[record_id])}: {first_few(list(map(code, paths)), _FILES_SHOWN)}"

    def _graph_changes(self) -> Iterator[str]:
        effects, unreadable = self._effects
        yield from (f"**Unknown:** {plain(str(problem))}" for problem in unreadable)
        for effect in sorted(effects, key=lambda effect: effect.verb == DEPENDS):
            where = f", in {self._place(effect.path)}" if effect.added and effect.path else ""
            action = "Added" if effect.added else "Removed"
            yield f"**{action}:** {code(effect.source)} {effect.verb} {code(effect.target)}{where}"

    def _picture(self) -> Iterator[str]:
        """None where a file cannot be read, since what came from it would be drawn as removed."""
        if not self._effects.unreadable and any(effect.verb != DEPENDS for effect in self._effects.effects):
            before, after = self._change.sides.before[0].graph.nodes, self._change.sides.after.graph.nodes
            yield draw(before, after, {node.name: node.kind for node in (*before, *after)})

    def _found(self, finding: Finding) -> str:
        place, decision = self._place(finding.path, finding.line), self._record(finding.rule.decision)
        return f"{place} has {_subject(finding)}, against {decision}:"

    def _place(self, path: str, line: int | None = None) -> str:
        url = file_url(self._change.repository, self._head, path, line) if self._head else None
        return linked(code(f"{path}:{line}" if line else path), url)

    def _record(self, decision: Ruling | Summary) -> str:
        url = file_url(self._change.repository, self._store.names.branch, decision.file)
        return linked(plain(f"{decision.number or ''} “{decision.title}”"), url)


def _subject(finding: Finding) -> str:
    return f"the {finding.rule.kind} {code(finding.target)}"


def _texts(change: Change) -> dict[str, str | None]:
    texts: dict[str, str | None] = dict.fromkeys([*change.after, *change.removed])
    change.prepare(change.after)
    for path, version in change.after.items():
        # Its path still tells what governs it.
        with contextlib.suppress(Unreadable):
            if text := Text.read(change, version):
                texts[path] = text.data.decode(errors="replace")
    return texts


def _listed(items: Sequence[str], indent: str = "") -> str:
    more = [f"and {len(items) - _ITEMS_SHOWN:,} more"] if len(items) > _ITEMS_SHOWN else []
    return "\n".join(f"{indent}- {item}" for item in [*items[:_ITEMS_SHOWN], *more])
