"""What a chat model adds: it places the records that words left alone, and describes concepts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from kb.agents.agent import Agent, O, fenced, share
from kb.agents.prompts.concepts import CLUSTERER, SUMMARIZER, Description
from kb.agents.runtime import Runtime
from kb.base.progress import Progress
from kb.base.text import clipped, counted, printable
from kb.pipeline.concepts.grouping import Group, nearness
from kb.pipeline.concepts.vocabulary import Vocabulary, terms_in

_FAINT = 0.04
_CANDIDATES = 4
_SURE = 0.7
_TITLES_SHOWN = 5
_MEMBERS_SHOWN = 15
_NAME = re.compile(r"[\w.][\w .,+#/&'-]{1,59}")
_SUMMARY_LETTERS = 700
# Names, numbers and addresses, which a summary may not make up.
_CHECKABLE = re.compile(r"(?<=[a-z,] )[A-Z][\w+#-]*|\w*\d\w*|\S*(?:://|www\.|@|[<\[])\S*")


class Adviser:
    def __init__(self, runtime: Runtime, progress: Progress) -> None:
        self._runtime, self._progress = runtime, progress
        self._answers: dict[str, list[object]] = {}
        # Why, by the question.
        self._failures: dict[str, str] = {}

    @property
    def warnings(self) -> list[str]:
        reasons = Counter(self._failures.values())
        return [f"The model was of no use on {counted(count, 'input')}. {why}" for why, count in reasons.items()]

    def placed(self, groups: list[Group], vocabulary: Vocabulary) -> list[Group]:
        """A group changes at most once in a call, since the model has only seen it as it was."""
        asked = list(_candidates(vocabulary, groups))
        texts = [_question(vocabulary, loose, near) for loose, near in asked]
        spent: set[Group] = set()
        joined = []
        for (loose, near), said in zip(asked, self._ask(CLUSTERER, texts, "Placing records"), strict=True):
            if not said or share(said.confidence) < _SURE or not all(0 < one <= len(near) for one in said.groups):
                continue
            chosen, group = [near[number - 1] for number in dict.fromkeys(said.groups)], loose
            if 0 < len(chosen) <= 2 and spent.isdisjoint([loose, *chosen]):
                for other in chosen:
                    if group.may_join(other):
                        group = group.joined(other)
                        spent |= {loose, other}
                if group is not loose:
                    joined.append(group)
        return [group for group in groups if group not in spent] + joined

    def described(self, groups: Sequence[Group], vocabulary: Vocabulary) -> dict[Group, Description]:
        """Only the descriptions that keep to the members' words. A name that does not is left empty."""
        briefs = ([_in_brief(vocabulary, member) for member in _foremost(vocabulary, group)] for group in groups)
        texts = [fenced("records", "\n".join(lines)) for lines in briefs]
        found = {}
        for group, text, said in zip(groups, texts, self._ask(SUMMARIZER, texts, "Summing up concepts"), strict=True):
            if said is None:
                continue
            summary, name = printable(clipped(said.summary, _SUMMARY_LETTERS)), " ".join(said.name.split())
            if not summary or any(word.lower() not in text.lower() for word in _CHECKABLE.findall(summary)):
                self._failures[text] = "Its summary named what the records do not."
                continue
            terms = set(terms_in(name))
            is_theirs = _NAME.fullmatch(name) and terms and terms <= set(terms_in(text))
            found[group] = Description(name if is_theirs else "", summary)
        return found

    def _ask(self, agent: Agent[O], texts: Sequence[str], label: str) -> list[O | None]:
        """Asks nothing twice in a run, even if it failed."""
        fresh = [text for text in texts if text not in self._answers]
        for text, outcome in zip(fresh, self._runtime.run_all(agent, fresh, self._progress, label), strict=True):
            self._answers[text] = list(outcome.outputs)
            if outcome.fault:
                self._failures[text] = outcome.fault
        return [next((one for one in self._answers[text] if isinstance(one, agent.output)), None) for text in texts]


def _candidates(vocabulary: Vocabulary, groups: list[Group]) -> Iterator[tuple[Group, list[Group]]]:
    owners = {member: group for group in groups if not group.is_dismissed for member in group.members}
    for loose in sorted((one for one in groups if not one.concept and len(one.members) == 1), key=_ids):
        ties: dict[Group, float] = defaultdict(float)
        for other, link in vocabulary.links[loose.members[0]].items():
            if other in owners and loose.may_join(owners[other]):
                ties[owners[other]] += link
        scores = {group: nearness(tie, loose, group) for group, tie in ties.items()}
        near = sorted((one for one in scores if scores[one] >= _FAINT), key=lambda one: (-scores[one], _ids(one)))
        if near:
            yield loose, sorted(near[:_CANDIDATES], key=_ids)


def _question(vocabulary: Vocabulary, loose: Group, near: Sequence[Group]) -> str:
    listed = (
        f"Group {number}: "
        + "; ".join(_title(vocabulary, member) for member in _foremost(vocabulary, group)[:_TITLES_SHOWN])
        for number, group in enumerate(near, 1)
    )
    return "\n".join([fenced("record", _in_brief(vocabulary, loose.members[0])), fenced("groups", "\n".join(listed))])


def _foremost(vocabulary: Vocabulary, group: Group) -> list[str]:
    return sorted(group.members, key=lambda member: (not vocabulary.headers[member].current, member))[:_MEMBERS_SHOWN]


def _in_brief(vocabulary: Vocabulary, record_id: str) -> str:
    header = vocabulary.headers[record_id]
    standing = f"{'replaced' if header.replaced_by else header.standing}, {header.date or 'undated'}"
    return f"- {_title(vocabulary, record_id)} ({standing}): {clipped(vocabulary.prose[record_id], 240)}"


def _title(vocabulary: Vocabulary, record_id: str) -> str:
    return clipped(vocabulary.headers[record_id].title, 160)


def _ids(group: Group) -> list[str]:
    return sorted(group.members)
