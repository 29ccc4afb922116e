"""Chooses the services that a feature concerns. Code is searched by words, so indexing never changes the choice."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kb.base.errors import KbError
from kb.base.markdown import code
from kb.base.progress import Progress
from kb.index.claims import claim_in
from kb.index.closeness import Closeness
from kb.index.terms import name_words, phrase_terms
from kb.query.briefing.code import notes_on
from kb.query.code_search import CodeHit, search_code
from kb.query.system.graph import System
from kb.records.graph import WHOLE_REPOSITORY, Node
from kb.sources.ownership import is_test
from kb.spec.writing.request import WHOLE_SYSTEM, Request, telling_words

# What speaks for a service. Each is at most 1 before it is weighed.
_NAME, _INTERFACE, _CODE, _MEANING = 1.0, 0.5, 1.0, 2.0
# Cosines: what unrelated texts reach, and what the nearest service must.
_UNRELATED, _NEAR = 0.2, 0.28
_CARD_WORDS = 40
_PRD_SHARE = 0.6
# Of the best service's score: to be chosen by itself, as a caller of one that was, or for sharing its data.
_ALONE, _AS_CALLER, _AS_SHARER = 0.45, 0.08, 0.2
_MOST_ALONE, _MOST = 3, 5
_PASSAGES_SEARCHED = 80
_PRD_WORDS = 12
# These exercise the whole product, so they have every feature's words.
_DRIVES_TESTS = re.compile(r"(?i)load.?(?:gen|test)|locust|(?:^|[-_])(?:tests?|e2e|mocks?|k6)(?:$|[-_])")


@dataclass
class Concerned:
    node: Node
    score: float = 0
    # Markdown.
    reasons: list[str] = field(default_factory=list)
    # Its code that has the feature's words, best first.
    hits: list[CodeHit] = field(default_factory=list)


class Chooser:
    def __init__(self, system: System, request: Request, progress: Progress) -> None:
        self._system, self._request, self._progress = system, request, progress
        self.notes: list[str] = []
        self._all = {node.name: Concerned(node) for node in system.nodes if node.kind == "service"}
        if self._all and request.title != WHOLE_SYSTEM:
            self._weigh(telling_words(request.title), 1)
            self._weigh(_commonest_words(request.prd), _PRD_SHARE)
            self._weigh_meaning()

    def chosen(self) -> list[Concerned]:
        if self._request.services:
            return [self._named(name) for name in dict.fromkeys(map(self._own_name, self._request.services))]
        ranked = sorted(filter(_may_be_chosen, self._all.values()), key=lambda one: (-one.score, one.node.name))
        if not (best := max((one.score for one in ranked), default=0)):
            return ranked if self._request.existing or len(ranked) == 1 else []
        most = min(_MOST, max(_MOST_ALONE, len(self._all) // 3))
        chosen = [one for one in ranked if one.score >= best * _ALONE][:_MOST_ALONE]
        # A change to what a service takes or gives reaches its callers, and theirs if they speak of it too.
        leaders = len(chosen)
        for place, one in enumerate(chosen):
            callers = self._callers(one, ranked)
            likely = [other for other in callers if other.score >= best * _AS_CALLER]
            for caller in likely or (callers[:1] if place < leaders or len(callers) == 1 else []):
                if caller not in chosen and len(chosen) < most:
                    chosen.append(caller)
                    caller.reasons.insert(0, f"calls {code(one.node.name)}")
        for one in chosen[:leaders]:
            for store, other in self._sharers(one, ranked):
                if other.score >= best * _AS_SHARER and other not in chosen and len(chosen) < most:
                    chosen.append(other)
                    other.reasons.insert(0, f"shares {code(store)} with {code(one.node.name)}")
        return chosen

    def _own_name(self, name: str) -> str:
        node = self._system.require(name)
        if node.kind != "service":
            raise KbError(f"{node.name} is no service: its kind is `{node.kind}`.", "`kb graph` shows the services.")
        return node.name

    def _named(self, name: str) -> Concerned:
        self._all[name].reasons.insert(0, "named by the author")
        return self._all[name]

    def _callers(self, one: Concerned, ranked: list[Concerned]) -> list[Concerned]:
        """The one that calls the most services first, among equals: it is the likeliest to face the user."""
        calls = [link for link in self._system.links if link.edge.kind == "calls"]
        names = {link.source.name for link in calls if link.target.name == one.node.name}
        reach = Counter(link.source.name for link in calls)
        # One with no interface and none of the words only passes requests on.
        callers = (other for other in ranked if other.node.name in names and (other.node.endpoints or other.score))
        return sorted(callers, key=lambda other: (-other.score, -reach[other.node.name]))

    def _sharers(self, one: Concerned, ranked: list[Concerned]) -> list[tuple[str, Concerned]]:
        """Each with a datastore or a broker that both use."""
        uses = [(link.source.name, link.target.name) for link in self._system.links if link.edge.kind != "calls"]
        own = [store for name, store in uses if name == one.node.name]
        return [(store, other) for other in ranked for store in own if (other.node.name, store) in uses]

    def _weigh(self, words: dict[str, str], share: float) -> None:
        if not (words := self._without_product_name(words)):
            return
        offered = {name: _stems(self._interface(one.node)) & words.keys() for name, one in self._all.items()}
        rarity = Counter(stem for stems in offered.values() for stem in stems)
        by_code = self._search(" ".join(words.values()))
        strength = {name: sum(hit.score / 2**rank for rank, hit in enumerate(hits)) for name, hits in by_code.items()}
        for name, one in self._all.items():
            named = [word for stem, word in words.items() if _is_named(one.node, stem)]
            one.score += share * _NAME * bool(named)
            one.score += share * _INTERFACE * min(sum(1 / rarity[stem] for stem in sorted(offered[name])), 1)
            one.score += share * _CODE * strength.get(name, 0) / (max(strength.values(), default=0) or 1)
            one.hits += [hit for hit in by_code.get(name, ()) if hit.id not in {known.id for known in one.hits}]
            in_code = words.keys() & _stems(f"{hit.title} {hit.snippet}" for hit in by_code.get(name, ()))
            places = {"name": named, "interface": sorted(words[stem] for stem in offered[name])}
            for place, found in (places | {"code": sorted(words[stem] for stem in in_code)}).items():
                if found and not any(reason.startswith(f"its {place}") for reason in one.reasons):
                    one.reasons.append(f"its {place} speaks of {', '.join(f'“{word.lower()}”' for word in found[:4])}")

    def _without_product_name(self, words: dict[str, str]) -> dict[str, str]:
        """A word in every service's name tells none apart. It stays only if there is no other."""
        nodes = [one.node for one in self._all.values() if _may_be_chosen(one)]
        others = {stem: word for stem, word in words.items() if not all(_is_named(node, stem) for node in nodes)}
        return others if others and len(nodes) > 1 else words

    def _weigh_meaning(self) -> None:
        """Finds `payments` for "Add refunds". Each service is a name, and that name with its interface."""
        candidates, cards = list(filter(_may_be_chosen, self._all.values())), []
        for node in (one.node for one in candidates):
            name = name_words(re.sub("(?:service|svc)$", "", node.short_name))
            words = name_words(" ".join(part.rpartition(".")[2] for part in self._interface(node))).split()
            offers = [word for word in dict.fromkeys(words) if word != "service"][:_CARD_WORDS]
            cards += [claim_in(name), claim_in(f"{name}: {' '.join(offers)}")]
        closeness = Closeness(self._system.catalog.store.repository)
        cosines = closeness.between(claim_in(f"{self._request.title} {self._request.prd[:300]}".strip()), cards)
        if closeness.note:
            self.notes.append("Services were chosen by words alone. `kb index` sets up the model that knows meaning.")
        elif (best := max(cosines, default=0)) >= _NEAR:
            for one, cosine in zip(candidates, map(max, cosines[::2], cosines[1::2]), strict=True):
                share = (max(cosine - _UNRELATED, 0) / (best - _UNRELATED)) ** 2
                one.score += _MEANING * share
                one.reasons += ["it is near the feature in meaning"] if share >= _ALONE and not one.reasons else []

    def _interface(self, node: Node) -> Iterable[str]:
        yield from (endpoint.route.partition(" ")[2] for endpoint in node.endpoints)
        yield from (table.short_name for table in tables_of(self._system, node))

    def _search(self, text: str) -> dict[str, list[CodeHit]]:
        repository, found = self._system.catalog.store.repository, defaultdict(list)
        answer = search_code(repository, text, count=_PASSAGES_SEARCHED, lexical=True, progress=self._progress)
        self.notes += notes_on(answer)
        for hit in (hit for hit in answer.results if not is_test(hit.path)):
            for node in self._system.services_holding(hit.repo, hit.path):
                if _may_be_chosen(self._all[node.name]) or self._request.services:
                    found[node.name].append(hit)
        return found


def tables_of(system: System, service: Node) -> list[Node]:
    """Those that are declared in its folder."""
    prefix = "" if service.folder == WHOLE_REPOSITORY else f"{service.folder}/"
    declared = ((node, item) for node in system.nodes if node.kind == "entity" for item in node.evidence[:1])
    inside = ((node, item) for node, item in declared if item.path.startswith(prefix))
    return [node for node, item in inside if service in system.services_holding(item.repo, item.path)]


def _may_be_chosen(one: Concerned) -> bool:
    return one.node.folder is not None and not _DRIVES_TESTS.search(one.node.name)


def _is_named(node: Node, stem: str) -> bool:
    """Names are clipped and run together: "pay" names `payments`, and "catalog" names `productcatalogservice`."""
    parts = (re.sub("(?:service|svc)$", "", part) for part in name_words(node.short_name).split())
    return any(
        stem in phrase_terms(part)
        or (len(stem) > 2 and part.startswith(stem))
        or (len(stem) > 4 and stem in part)
        or (len(clipped := "".join(phrase_terms(part))) > 2 and stem.startswith(clipped))
        for part in filter(None, parts)
    )


def _stems(names: Iterable[str]) -> set[str]:
    return {stem for name in names for stem in phrase_terms(name_words(name))}


def _commonest_words(text: str) -> dict[str, str]:
    words, counts = telling_words(text), Counter(phrase_terms(text))
    return {stem: words[stem] for stem in sorted(words, key=lambda stem: -counts[stem])[:_PRD_WORDS]}
