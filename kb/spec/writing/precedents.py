"""The reviewed records that bind a feature, and those near it that do not."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kb.base.progress import Progress
from kb.index.catalog import Catalog
from kb.index.filters import Filters
from kb.index.terms import name_words, phrase_terms
from kb.query.search import search
from kb.query.why import governing
from kb.records.graph import WHOLE_REPOSITORY, Node
from kb.records.rules import bans_of
from kb.records.summary import Summary
from kb.records.types import SPEC
from kb.spec.citable import Citable, as_cited, may_bind
from kb.spec.writing.markup import names
from kb.spec.writing.paths import Paths
from kb.spec.writing.request import Request, telling_words
from kb.spec.writing.services import Concerned

_KINDS = ("decision", "business-rule")
_RECORDS_SEARCHED = 30
# Of the best match's score.
_STILL_RELEVANT = 0.6
# A team with no more general decisions than this is shown them all. One with more, those near the subject.
_FEW = 8
_MOST_BINDING, _MOST_OTHERS = 15, 6
# So many of the best matches are given in full. Where no more bind, all are.
_NEAREST = 5


class Precedent(NamedTuple):
    summary: Summary
    # Why it is listed, in Markdown.
    reason: str
    # Its fields.
    values: dict[str, str]


@dataclass
class Precedents:
    # Both bind. The first bear on this feature, and the others only on its services or on everything.
    leading: list[Precedent] = field(default_factory=list)
    general: list[Precedent] = field(default_factory=list)
    proposed: list[Precedent] = field(default_factory=list)
    retired: list[Precedent] = field(default_factory=list)
    # How many more bind the services than are listed.
    left_out: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def binding(self) -> list[Precedent]:
        return [*self.leading, *self.general]


def precedents_for(
    citable: Citable, request: Request, concerned: list[Concerned], paths: Paths, progress: Progress
) -> Precedents:
    """This repository's, and then those of each linked one that has the code of a service concerned."""
    found, nodes = Precedents(), [one.node for one in concerned]
    for repo in [None, *sorted({node.repo for node in nodes if node.repo})]:
        if not ((catalog := citable.catalog_of(repo)) and (records := _records(catalog, request))):
            continue
        if repo is None:
            near, found.notes = _near(catalog, records, request, paths, progress)
        else:
            # A search would build an index in a repository that kb only reads.
            near = [key for key, one in records.items() if _shares_a_word(request, one)]
        theirs = [node for node in nodes if repo in (None, node.repo)]
        _add(found, catalog, repo, records, _reasons(catalog, repo, records, request, theirs, near), near)
    return found


def _records(catalog: Catalog, request: Request) -> dict[str, Summary]:
    """Without the spec's own decisions, or approving them would change the spec that made them."""
    return {
        key: one
        for key, one in sorted(catalog.summaries.items())
        if one.is_the_teams and one.kind in _KINDS
        if not (one.current and any(source.path == f"{SPEC}{request.id}" for source in one.sources))
    }


def _near(
    catalog: Catalog, records: dict[str, Summary], request: Request, paths: Paths, progress: Progress
) -> tuple[list[str], list[str]]:
    """The ids, best first, and the search's notes."""
    # The code's own words find "Count money in cents" for a feature that never says "money".
    in_code = name_words(" ".join(signature.text for signature in paths.signatures))
    notes, near = list[str](), dict[str, None]()
    for text in filter(str.strip, (f"{request.title} {request.prd[:500]}", in_code)):
        answer = search(
            catalog.store.repository, text, count=_RECORDS_SEARCHED, filters=Filters(kind=_KINDS), progress=progress
        )
        best = max((min(hit.score, 1) for hit in answer.results), default=0)
        near |= {hit.id: None for hit in answer.results if hit.score >= best * _STILL_RELEVANT and hit.id in records}
        notes += answer.notes
    return list(near), notes


def _add(
    found: Precedents,
    catalog: Catalog,
    repo: str | None,
    records: dict[str, Summary],
    reasons: dict[str, str],
    near: list[str],
) -> None:
    ranked = [key for key in dict.fromkeys([*near, *reasons]) if key in reasons]
    binding = [key for key in ranked if may_bind(records[key])]
    leading = _leading(binding, records, near)
    general = [key for key in binding[:_MOST_BINDING] if key not in leading]
    replaced = [old for key in leading for old in records[key].supersedes if old in records]

    def listed(keys: list[str]) -> list[Precedent]:
        """In an order that does not depend on the search."""
        order = list(dict.fromkeys([*reasons, *records]))
        files = {key: catalog.snapshot.unit(key).record for key in sorted(keys, key=order.index)}
        pages = {key: catalog.store.shelf.page(file) for key, file in files.items() if file}
        # The text of a fetched copy stays out of this repository's branch.
        is_quoted = repo is None or catalog.store.repository.top is not None
        return [
            Precedent(as_cited(repo, records[key]), reasons.get(key, ""), page.values if is_quoted else {})
            for key, page in pages.items()
        ]

    found.leading += listed(leading)
    found.general += listed(general)
    found.left_out += len(binding) - len(leading) - len(general)
    found.proposed += listed([key for key in ranked if records[key].current and key not in binding][:_MOST_OTHERS])
    found.retired += listed([k for k in dict.fromkeys([*replaced, *ranked]) if not records[k].current][:_MOST_OTHERS])


def _leading(binding: list[str], records: dict[str, Summary], near: list[str]) -> list[str]:
    """Those that match the feature best, name paths, or have a rule. A rule is enforced, so it is never left out."""
    if len(binding) <= _NEAREST:
        return binding
    nearest = [key for key in binding if key in near][:_NEAREST]
    with_paths = [key for key in binding if records[key].applies_to][:_MOST_BINDING]
    return [key for key in binding if key in nearest or key in with_paths or records[key].rules]


def _shares_a_word(request: Request, record: Summary) -> bool:
    return not telling_words(request.title).keys().isdisjoint(phrase_terms(record.title))


def _reasons(
    catalog: Catalog,
    repo: str | None,
    records: dict[str, Summary],
    request: Request,
    nodes: list[Node],
    near: list[str],
) -> dict[str, str]:
    """The most specific first."""
    about: dict[str, list[str]] = {}
    for node in nodes:
        prefix = "" if node.folder == WHOLE_REPOSITORY else f"{node.folder}/"
        # A fetched copy has no code, so the folder stands for its files.
        files = [path for path in catalog.code or [prefix] if path.startswith(prefix)] if node.repo == repo else []
        governed, called = governing(catalog, dict.fromkeys(files)), {node.name, *node.aliases}
        for key, one in records.items():
            if key in governed or called.intersection(one.services):
                about.setdefault(key, []).append(node.name)
    reasons = {key: f"Applies to {names(services)}" for key, services in about.items()}
    general = [key for key, one in records.items() if not (one.services or one.applies_to or one.scope == "meta")]
    are_few = sum(records[key].current for key in general) <= _FEW
    for key, one in records.items():
        if key in near and _shares_a_word(request, one):
            reasons.setdefault(key, "On the same subject")
    for key, one in records.items():
        bans_everywhere = one.rules and any(not ban.applies_to for ban in bans_of(one))
        if bans_everywhere or (key in general and (key in near or (are_few and may_bind(one)))):
            reasons.setdefault(key, "Not limited to any service")
    # What replaced a decision that bears on the feature bears on it too.
    line = list(reasons)
    for key in line:
        for heir in (heir for heir in records[key].replaced_by if heir in records and heir not in reasons):
            reasons[heir] = "Replaces a decision that bore on this"
            line.append(heir)
    return reasons
