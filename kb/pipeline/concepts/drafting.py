"""Writes each group's page, changing no more of it than its members call for."""

from collections.abc import Iterator, Sequence

from kb.agents.prompts.concepts import Description
from kb.pipeline.concepts.advice import Adviser
from kb.pipeline.concepts.grouping import Group
from kb.pipeline.concepts.naming import Wording
from kb.pipeline.concepts.pages import BY_A_MODEL, current_ids, drawn_from, models_section, summary_of
from kb.pipeline.concepts.standing import Concept
from kb.pipeline.concepts.vocabulary import Vocabulary
from kb.pipeline.derived import Derived
from kb.records.fields import SOLUTION, Fields
from kb.records.page import BODY
from kb.records.summary import Summary

_KEY_TERMS = ("tags", BODY)


class Drafter:
    def __init__(self, concepts: Sequence[Concept], vocabulary: Vocabulary, *, rebuild: bool) -> None:
        self._vocabulary, self._rebuild = vocabulary, rebuild
        self._keys = {concept.key for concept in concepts}
        self._names = set() if rebuild else {concept.name.lower() for concept in concepts}
        self._solved = {key for key, record in vocabulary.records.items() if SOLUTION in record.body}

    def pages(self, groups: Sequence[Group], adviser: Adviser | None) -> Iterator[Derived]:
        described = adviser.described(list(filter(self._lacks_prose, groups)), self._vocabulary) if adviser else {}
        return (self._page(group, described.get(group)) for group in groups)

    def _lacks_prose(self, group: Group) -> bool:
        if group.concept and group.concept.is_edited(BY_A_MODEL):
            return False
        return drawn_from(_prose_of(group)) != current_ids(self._members(group))

    def _page(self, group: Group, said: Description | None) -> Derived:
        concept, members = group.concept, self._members(group)
        wording = Wording(group.members, self._vocabulary)
        prose = models_section(said.summary, members) if said else _prose_of(group)
        if not drawn_from(prose) <= current_ids(members):
            # It would tell of something as holding that no longer does.
            prose = ""
        shown = own = sorted(group.members)
        if concept:
            shown = _in_order({*group.members, *concept.added}, concept.shown)
            own = _in_order({*group.members, *concept.removed} - concept.added, concept.gathered)
        fields: Fields = {
            "title": self._name(group, wording, said),
            "grounding": "stated",
            "tags": [term.lower() for term in wording.key_terms],
            "members": own,
            **summary_of(members, wording.key_terms, self._solved),
            BY_A_MODEL: prose,
        }
        key = concept.key if concept and concept.key else self._new_key(group)
        return Derived(key, "concept", fields, members=tuple(shown), settled=self._settled(concept, fields))

    def _settled(self, concept: Concept | None, fields: Fields) -> tuple[str, ...]:
        if concept is None:
            return ()
        edited = tuple(filter(concept.is_edited, ("title", "tags", BY_A_MODEL)))
        # Key terms are weighed against all records, so they are picked again only when the page changes anyway.
        is_same = all(concept.was_written(name, fields[name]) for name in fields.keys() - {*_KEY_TERMS, *edited})
        return (*edited, *_KEY_TERMS) if is_same and not self._rebuild else edited

    def _name(self, group: Group, wording: Wording, said: Description | None) -> str:
        """A name stays until a rebuild, unless a model describes the concept for the first time."""
        concept, was_described = group.concept, bool(_prose_of(group))
        if said and said.name and (self._rebuild or not was_described) and said.name.lower() not in self._names:
            name = said.name
        elif concept and (was_described or concept.is_edited(BY_A_MODEL) or not self._rebuild):
            name = concept.name
        else:
            name = wording.name(self._names)
        self._names.add(name.lower())
        return name

    def _new_key(self, group: Group) -> str:
        key = min(group.members)
        while key in self._keys:
            key += "+"
        self._keys.add(key)
        return key

    def _members(self, group: Group) -> list[Summary]:
        return [self._vocabulary.headers[member] for member in group.members]


def _prose_of(group: Group) -> str:
    return str(group.concept.fields.get(BY_A_MODEL) or "") if group.concept else ""


def _in_order(members: set[str], before: Sequence[str]) -> list[str]:
    """New ones come last, where they merge with what a person does to the list meanwhile."""
    return [*(one for one in before if one in members), *sorted(members.difference(before))]
