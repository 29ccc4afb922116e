"""Joins the nearest groups of records until no two are near. That one step attaches, starts and merges concepts."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kb.pipeline.concepts.standing import Concept
from kb.pipeline.concepts.vocabulary import Links

NEAR = 0.115
# Once there are concepts the bar is higher, or each new record would tip others over it by shifting the weights.
NEARER = 0.125
# Below 1, so that a large concept need not be near in all its members.
_SIZE_POWER = 0.85


@dataclass(eq=False)
class Group:
    members: list[str]
    concept: Concept | None = None
    # Records that a person took out.
    barred: set[str] = field(default_factory=set)
    # A record that was taken out of a concept may join another, but starts none, which would be the same one again.
    is_outcast: bool = False

    @classmethod
    def of(cls, concept: Concept) -> "Group":
        return cls(list(concept.members), concept, concept.removed)

    @property
    def is_dismissed(self) -> bool:
        return bool(self.concept and self.concept.is_dismissed)

    def may_join(self, other: "Group") -> bool:
        if self.barred.intersection(other.members) or other.barred.intersection(self.members):
            return False
        if (self.is_outcast or other.is_outcast) and len(self.members) == len(other.members) == 1:
            return False
        if not (self.concept and other.concept):
            return True
        # Of two concepts one must go, and that can only be one that no person has judged.
        return not (self.is_dismissed or other.is_dismissed or (self.concept.is_judged and other.concept.is_judged))

    def joined(self, other: "Group") -> "Group":
        first, second = sorted((self, other), key=_precedence)
        members = list(dict.fromkeys([*first.members, *second.members]))
        return Group(members, first.concept, self.barred | other.barred)


def gathered(groups: Iterable[Group], links: Links, bar: float) -> list[Group]:
    alive = dict(enumerate(sorted(groups, key=lambda group: sorted(group.members))))
    ties, queue = _ties(alive, links), list[tuple[float, int, int]]()

    def offer(one: int, other: int) -> None:
        ours, theirs = alive[one], alive[other]
        score = nearness(ties[one][other], ours, theirs)
        if score >= (NEAR if ours.is_dismissed or theirs.is_dismissed else bar) and ours.may_join(theirs):
            heapq.heappush(queue, (-score, one, other))

    for pair in [(one, other) for one in ties for other in ties[one] if one < other]:
        offer(*pair)
    place = len(alive)
    while queue:
        _, one, other = heapq.heappop(queue)
        if one not in alive or other not in alive:
            continue
        alive[place] = alive.pop(one).joined(alive.pop(other))
        for third, tie in [*ties.pop(one).items(), *ties.pop(other).items()]:
            if third in alive:
                ties[third][place] = ties[place][third] = ties[place].get(third, 0) + tie
        for third in ties[place]:
            offer(third, place)
        place += 1
    return list(alive.values())


def nearness(tie: float, one: Group, other: Group) -> float:
    """About the mean of the links between their members, whose sum is `tie`."""
    return round(float(tie / (len(one.members) * len(other.members)) ** _SIZE_POWER), 6)


def _ties(groups: dict[int, Group], links: Links) -> dict[int, dict[int, float]]:
    owners = defaultdict(list)
    for place, group in groups.items():
        for member in group.members:
            owners[member].append(place)
    ties: dict[int, dict[int, float]] = defaultdict(dict)
    for place, group in groups.items():
        for member in sorted(group.members):
            for other, link in links[member].items():
                for owner in owners.get(other, ()):
                    if owner != place:
                        ties[place][owner] = ties[place].get(owner, 0) + link
    return ties


def _precedence(group: Group) -> tuple[bool, bool, int, list[str]]:
    concept = group.concept
    return not concept, not (concept and concept.is_judged), -len(group.members), group.members
