"""Works out which concepts there should be."""

from collections import Counter
from collections.abc import Sequence

from kb.pipeline.concepts.advice import Adviser
from kb.pipeline.concepts.grouping import NEAR, NEARER, Group, gathered
from kb.pipeline.concepts.pages import BY_A_MODEL
from kb.pipeline.concepts.standing import Concept
from kb.pipeline.concepts.vocabulary import Vocabulary

_FEWEST_MEMBERS = 2


def planned(
    concepts: Sequence[Concept], vocabulary: Vocabulary, adviser: Adviser | None, *, rebuild: bool
) -> list[Group]:
    """The groups that are to have a page. A record that is near no other waits for one, and has none."""
    links = vocabulary.links
    dissolved = [one for one in concepts if rebuild and _may_dissolve(one, has_model=adviser is not None)]
    gone = {concept.id for concept in dissolved}
    standing = [concept for concept in concepts if concept.id not in gone]
    held = {member for concept in standing for member in concept.members}
    removed = {member for concept in standing for member in concept.removed}
    groups = [Group([key]) for key in links if key not in held and key not in removed]
    bar = NEAR if rebuild or not concepts else NEARER
    if rebuild:
        # Among themselves first, or the result would depend on what the last rebuild added to the others.
        groups = gathered(groups, links, bar)
    groups = gathered([*groups, *(Group.of(one) for one in standing if one.key)], links, bar)
    if outcasts := [Group([key], is_outcast=True) for key in (removed - held) & links.keys()]:
        groups = gathered([*groups, *outcasts], links, bar)
    while adviser and len(placed := adviser.placed(groups, vocabulary)) < len(groups):
        groups = gathered(placed, links, bar)
    _inherit([group for group in groups if not group.concept and len(group.members) >= _FEWEST_MEMBERS], dissolved)
    return sorted(filter(_deserves_a_page, groups), key=lambda group: (-len(group.members), sorted(group.members)))


def _may_dissolve(concept: Concept, *, has_model: bool) -> bool:
    return bool(concept.key) and not concept.is_judged and (has_model or BY_A_MODEL not in concept.fields)


def _inherit(groups: Sequence[Group], dissolved: Sequence[Concept]) -> None:
    """Each page goes to the group that has most of its members, so that links to it stay good."""
    owners = {member: place for place, group in enumerate(groups) for member in group.members}
    shared = Counter(
        (index, owners[member]) for index, one in enumerate(dissolved) for member in one.members if member in owners
    )
    given = set()
    for index, place in sorted(shared, key=lambda pair: (-shared[pair], pair[0], sorted(groups[pair[1]].members))):
        if index not in given and not groups[place].concept:
            groups[place].concept = dissolved[index]
            given.add(index)


def _deserves_a_page(group: Group) -> bool:
    is_judged = bool(group.concept and group.concept.is_judged)
    return not group.is_dismissed and (is_judged or len(group.members) >= _FEWEST_MEMBERS)
