"""What someone should know before a task: the rules, the decisions, what was turned down, the services and the code."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from kb.base.audience import worded
from kb.base.text import clipped
from kb.index.catalog import Catalog
from kb.index.filters import Filters
from kb.index.scope import REVIEWED
from kb.index.terms import question_terms
from kb.query.briefing.asking import Asking
from kb.query.briefing.code import hit_item, notes_on
from kb.query.briefing.items import Item, Sheet, in_turns
from kb.query.briefing.parts import neighbours, outline, part_item
from kb.query.briefing.records import labelled, record_item, verb_for
from kb.query.code_search import CodeHit, search_code_in_and_around
from kb.query.history.rules import rules_in_words
from kb.query.search import Hit, search
from kb.query.system.evidence import Locator
from kb.query.why import governed, governing
from kb.records.fields import REJECTED, WHY
from kb.records.graph import Node
from kb.records.page import BODY
from kb.records.rules import bans_of
from kb.records.summary import Summary
from kb.records.vocabulary import SYSTEM_KINDS
from kb.sources.ownership import is_test

AnyHit = TypeVar("AnyHit", Hit, CodeHit)

# Each section, with how many items it gets in a turn.
_SHARES = {"rules": 2, "decisions": 2, "rejected": 1, "services": 1, "code": 1}
_RECORDS_SEARCHED = 12
_PASSAGES_SEARCHED = 6
# Of the best match's score. A search always has a tail that merely shares a word.
_STILL_RELEVANT = 0.6
_CODE_LETTERS = 120
# What speaks for a service. A match in its code counts at most 1.
_HOLDS_A_PATH, _IS_NAMED, _SERVES_A_WORD, _IS_DECIDED_ON = 100, 10, 1, 0.5


def context(asking: Asking, task: str, paths: Sequence[str], most_services: int) -> Sheet:
    return _Context(asking, task, paths).sheet(most_services)


class _Context:
    def __init__(self, asking: Asking, task: str, paths: Sequence[str]) -> None:
        self._asking, self._task, self._catalog = asking, task, asking.catalog
        self._notes: list[str] = []
        self._paths: list[str] = []
        by_path = [record_id for path in paths for record_id in self._governing(path)]
        words = set(question_terms(task))
        self._nodes = {node.name: node for node in asking.system.nodes if node.kind in SYSTEM_KINDS}
        self._weights = {name: _named_in(node, words) for name, node in self._nodes.items()}
        for path in self._paths:
            self._weigh_holders(None, path.rstrip("/"), _HOLDS_A_PATH)
        self._hits, self._code = self._search_records(), self._search_code()
        by_search = [hit.id for hit in self._hits if hit.current]
        by_code = governing(self._catalog, {hit.path: None for hit in self._code if hit.repo is None})
        # What both governs the paths and speaks of the task comes first.
        ranked = [*(one for one in by_search if one in by_path), *by_path, *by_search, *by_code]
        self._decisions = sorted(self._summaries(ranked), key=lambda one: one.status == "proposed")

    def sheet(self, most_services: int) -> Sheet:
        groups = [
            list(self._rules()),
            [
                record_item("decisions", one, *self._passages(one, **{verb_for(one): BODY}, Why=WHY))
                for one in self._decisions
            ],
            list(self._rejected()),
            list(self._services(most_services)),
            [hit_item(hit, clipped(hit.snippet.lstrip().partition("\n")[0], _CODE_LETTERS)) for hit in self._code],
        ]
        items = in_turns(groups, list(_SHARES.values()))
        return self._asking.sheet(items, self._notes, reads_code=True, sections=tuple(_SHARES))

    def _governing(self, path: str) -> list[str]:
        asking = self._asking
        found = governed(self._catalog, path, asking.folder, asking.progress, unverified=asking.unverified)
        self._paths += found.paths
        self._notes += [*found.notes, *map(str, found.problems)]
        return list(found.grounds)

    def _search_records(self) -> list[Hit]:
        asking, filters = self._asking, Filters(grounding=self._asking.groundings)
        answer = search(
            asking.repository,
            self._task,
            count=_RECORDS_SEARCHED,
            filters=filters,
            scope=asking.scope,
            progress=asking.progress,
        )
        self._notes += answer.notes
        return _relevant(answer.results)

    def _search_code(self) -> list[CodeHit]:
        """What lies in the given paths comes first, and then what is in the services that the task is about."""
        asking = self._asking
        if asking.repository.top is None:
            return []
        named = (node for node in self._nodes.values() if self._weights[node.name] >= _IS_NAMED and not node.repo)
        folders = [node.folder for node in named if node.folder]
        hits: dict[str, CodeHit] = {}
        for answer in search_code_in_and_around(
            asking.repository, self._task, folders, count=_PASSAGES_SEARCHED, progress=asking.progress
        ):
            self._notes += notes_on(answer)
            hits |= {hit.id: hit for hit in _relevant(answer.results)}
        return sorted(hits.values(), key=lambda hit: (is_test(hit.path), not hit.path.startswith(tuple(self._paths))))

    def _weigh_holders(self, repo: str | None, path: str, weight: float) -> None:
        for node in self._asking.system.services_holding(repo, path):
            self._weights[node.name] += weight

    def _summaries(self, ids: Sequence[str]) -> list[Summary]:
        # The branch may have moved between the search and this.
        known = (record_id for record_id in dict.fromkeys(ids) if record_id in self._catalog.headers)
        return list(filter(self._asking.may_see, self._catalog.summaries_of(known).values()))

    def _rules(self) -> Iterator[Item]:
        """Those of the decisions at hand, and then those that hold everywhere. What is pending changes none."""
        reviewed = Catalog(self._asking.store, REVIEWED) if self._asking.scope.pending else self._catalog
        headers = reviewed.headers
        in_force = {key: one for key, one in headers.items() if one.rules and one.current and one.status == "accepted"}
        by_path = governing(reviewed, dict.fromkeys(self._paths)) if self._asking.scope.pending else {}
        at_hand = [*(one.id for one in self._decisions), *by_path, *(hit.id for hit in self._hits)]
        everywhere = [key for key, header in in_force.items() if _holds_everywhere(header)]
        for one in reviewed.summaries_of(filter(in_force.__contains__, [*at_hand, *everywhere])).values():
            if self._asking.may_see(one):
                yield record_item("rules", one, *(f"Forbids {rule}" for rule in rules_in_words(one)))
            else:
                hint = worded("Add --unverified", for_agent="Set include_unverified")
                self._notes.append(f"A record from a model or from outside has rules in force. {hint}.")

    def _rejected(self) -> Iterator[Item]:
        retired = {one.id: one for one in self._summaries([hit.id for hit in self._hits if not hit.current])}
        at_hand = {one.id: one for one in self._decisions}
        for record_id in dict.fromkeys([*(hit.id for hit in self._hits), *at_hand]):
            if one := retired.get(record_id):
                reasons = self._passages(one, Why=WHY) if one.status in ("rejected", "withdrawn") else []
                yield record_item("rejected", one, *self._passages(one, Was=BODY), *reasons)
            elif (one := at_hand.get(record_id)) and any(options := self._passages(one, Rejected=REJECTED)):
                yield record_item("rejected", one, *options)

    def _passages(self, summary: Summary, **fields: str) -> list[str]:
        values = self._catalog.passages(summary.id)
        return [labelled(label, values.get(name) or "") for label, name in fields.items()]

    def _services(self, most: int) -> Iterator[Item]:
        system, nodes, weights = self._asking.system, self._nodes, self._weights
        for hit in self._code:
            self._weigh_holders(hit.repo, hit.path, min(hit.score, 1))
        for name, count in Counter(name for one in self._decisions for name in one.services if name in nodes).items():
            weights[name] += _IS_DECIDED_ON * min(count, 2)
        locator = Locator(system)
        for name in sorted(filter(weights.get, nodes), key=lambda name: -weights[name])[:most]:
            yield part_item(
                "services", system, locator, nodes[name], outline(nodes[name]), neighbours(system, nodes[name])
            )


def _relevant(hits: list[AnyHit]) -> list[AnyHit]:
    best = max((min(hit.score, 1) for hit in hits), default=0)
    return [hit for hit in hits if hit.score >= best * _STILL_RELEVANT]


def _named_in(node: Node, words: set[str]) -> float:
    names = {*question_terms(node.name.removesuffix("service")), *question_terms(node.technology or "")} - {"servic"}
    routes = set(question_terms(" ".join(endpoint.route.partition(" ")[2] for endpoint in node.endpoints)))
    return _IS_NAMED * len(names & words) / max(len(names), 1) + _SERVES_A_WORD * min(len(routes & words), 2)


def _holds_everywhere(header: Summary) -> bool:
    return any(not ban.applies_to for ban in bans_of(header))
