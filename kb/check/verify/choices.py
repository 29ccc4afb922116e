"""Holds what decisions chose and turned down against what the code uses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from kb.base.text import counted
from kb.check.verify.finding import Finding, FindingGrounding, Side
from kb.check.verify.past import Past
from kb.check.verify.purposes import serves_purpose
from kb.check.verify.stances import Stance, turned_down_with
from kb.check.verify.subjects import Subject, drift
from kb.check.verify.technologies import ANY, NONE, Technology, known_technologies
from kb.check.verify.territory import Land, Territory
from kb.check.verify.usage import Usage, Use
from kb.index.catalog import Catalog

_PLACES_SHOWN = 5
_VERBS = {"chosen": "chose", "assumed": "builds on", "banned": "rules out", "passed-over": "rejected"}
_SERVER_SIDE = ("database", "broker", "cache", "ORM", "web framework", "server framework", "task queue")


class Refusal(NamedTuple):
    subject: Subject
    stance: Stance
    # The superseded decision that had chosen it, if that is all that speaks against it.
    predecessor: Subject | None = None


class Choices:
    def __init__(
        self,
        catalog: Catalog,
        subjects: Mapping[str, Subject],
        stances: Mapping[str, list[Stance]],
        usage: Usage,
        past: Past,
    ) -> None:
        self._catalog, self._subjects, self._stances, self._usage, self._past = catalog, subjects, stances, usage, past
        self._binding = [subject for subject in subjects.values() if subject.binds]
        self._land = Land(usage)
        self._territories: dict[tuple[str, Technology], Territory] = {}
        # What the binding decisions say of each technology.
        self._voices: dict[Technology, list[tuple[Subject, Stance]]] = defaultdict(list)
        for subject in self._binding:
            for stance in stances[subject.header.id]:
                self._voices[stance.technology].append((subject, stance))

    def findings(self) -> Iterator[Finding]:
        refusals = list(self.refusals())
        for refusal in refusals:
            yield from self._still_used(refusal)
        refused = {refusal.stance.technology for refusal in refusals}
        chosen = {stance.technology for subject in self._binding for stance in self.chosen(subject)}
        for subject in self._binding:
            for stance in self._stances[subject.header.id]:
                # One finding is enough: at the decision that made the choice, if any did.
                if stance.verdict == "chosen" or (stance.is_for and stance.technology not in chosen):
                    yield from list(self._unused(subject, stance)) or self._rivalled(subject, stance, refused)

    def chosen(self, subject: Subject) -> list[Stance]:
        return [stance for stance in self._stances[subject.header.id] if stance.verdict == "chosen"]

    def territory(self, subject: Subject, technology: Technology) -> Territory:
        if (key := (subject.header.id, technology)) not in self._territories:
            self._territories[key] = Territory(self._catalog, subject, self._land, technology)
        return self._territories[key]

    def refusals(self) -> Iterator[Refusal]:
        for subject in self._binding:
            stances = self._stances[subject.header.id]
            yield from (Refusal(subject, stance) for stance in stances if stance.is_against)
            settled = {stance.technology for stance in stances if stance.verdict != "named"}
            for old in filter(None, map(self._subjects.get, subject.header.supersedes)):
                for stance in self.chosen(old):
                    if stance.technology not in settled and self._has_rival(subject, stance.technology):
                        yield Refusal(subject, stance._replace(verdict="banned", is_limited=False), old)
        for subject in self._subjects.values():
            if subject.header.status == "rejected" and not subject.header.replaced_by:
                yield from (Refusal(subject, one) for one in turned_down_with(subject, self.chosen(subject)))

    def is_outright(self, refusal: Refusal) -> bool:
        """Whether the words rule it out for more than one purpose among many."""
        subject, stance, _ = refusal
        if self._has_rival(subject, stance.technology):
            return True
        return not stance.is_limited and (stance.verdict == "banned" or not stance.technology.has_many_purposes)

    def champions(self, refusal: Refusal) -> list[Subject]:
        """The other decisions that want it. One that came before a ban gives way to the ban."""
        subject, stance, _ = refusal
        return [
            other
            for other, one in self._voices.get(stance.technology, ())
            if other is not subject
            and one.is_for
            and not (stance.verdict == "banned" and not stance.is_limited and _is_older(other, subject))
        ]

    def _has_rival(self, subject: Subject, technology: Technology) -> bool:
        stances = self._stances[subject.header.id]
        return any(technology.rivals(one.technology) for one in stances if not one.is_against)

    def _still_used(self, refusal: Refusal) -> Iterator[Finding]:
        subject, stance, old = refusal
        technology = stance.technology
        territory = self.territory(subject, technology)
        uses = territory.uses
        for theirs in (self.territory(other, technology) for other in self.champions(refusal) if uses):
            # The narrower of two decisions has the say.
            if theirs.patterns or not territory.patterns or technology.has_many_purposes:
                excused = theirs.uses
                uses = [use for use in uses if use not in excused]
        if uses and not self.is_outright(refusal):
            chosen = [one.technology for one in self.chosen(subject) if one.technology.family]
            took_over = chosen and not any(map(self._usage.of, chosen))
            is_new = not (technology.has_many_purposes or technology.is_tool) and self._came_after(technology, subject)
            if not (took_over or is_new):
                uses = [use for use in uses if serves_purpose(use, subject, technology)]
        if not uses:
            return
        name, check = technology.name, "replaced-in-use" if old else "rejected-in-use"
        verb = f"replaced {old.name}, which chose" if old else _VERBS[stance.verdict]
        verb = verb if subject.binds else "was rejected. It proposed"
        message = f"{subject.name} {verb} {name}, and the code uses it in {counted(len(uses), 'place')}."
        if old:
            subjects, words = [subject, old], [subject.quoting(subject.header.title), old.quoting(stance.words)]
        else:
            subjects, words = [subject], [subject.quoting(stance.words)]
        hint = (
            f"Take {name} out of the code, or record the change of mind with `kb new --supersedes {subject.header.id}`."
        )
        finding = drift(check, subjects, name, message, words + self._sides(uses), hint)
        yield replace(finding, grounding=_grounding(stance))

    def _unused(self, subject: Subject, stance: Stance) -> Iterator[Finding]:
        technology = stance.technology
        is_runtime = technology.family and not technology.is_tool
        if any(use.counts or use.how != "import" or not is_runtime for use in self._usage.of(technology)):
            return
        territory = self.territory(subject, technology)
        unread = set(self._usage.manifests) & self._usage.code.problems.keys() & self._usage.running
        if unread or not territory.running:
            return
        rivals = [use for rival in _rivals(technology) for use in self.territory(subject, rival).uses]
        had = self._past.declarations_of(technology)
        if stance.verdict == "assumed" and not (had and self._past.is_after(self._past.leaving(had[0]), subject)):
            return
        if not (had or rivals or (technology.family and self._holds_code_for(technology))):
            return
        # Once it has left the manifests, what still names it is a leftover. But a tool may be installed another way.
        has_left = had and (rivals or not (had[0].is_tool or technology.is_tool or technology.ecosystem == ANY))
        if not has_left and self._usage.is_spoken_of(technology, by_running_code=bool(rivals)):
            return
        trace = [Side(text=f"It had {one.name} until {self._past.leaving(one)}.", path=one.path) for one in had[:1]]
        searched = Side(
            text=f"Searched the manifests, imports and images in {counted(len(self._usage.running), 'file')}."
        )
        message = f"{_claim(subject, stance)}, which the code {'no longer uses' if had else 'does not use'}."
        sides = [subject.quoting(stance.words), searched, *trace, *self._sides(rivals)]
        hint = f"Bring {technology.name} in, or retire the decision with `kb new --supersedes {subject.header.id}`."
        finding = drift("chosen-unused", [subject], technology.name, message, sides, hint)
        yield replace(finding, grounding=_grounding(stance))

    def _rivalled(self, subject: Subject, stance: Stance, refused: set[Technology]) -> Iterator[Finding]:
        """A second library for the same job, which came into the same package later and which no decision knows of."""
        technology = stance.technology
        had = self._past.declarations_of(technology)
        if not (technology.excludes_rivals and had):
            return
        if technology.ecosystem == ANY and stance.is_limited and not self.territory(subject, technology).patterns:
            return
        for rival in (rival for rival in _rivals(technology) if rival not in refused):
            if any(other is not subject or one.is_for for other, one in self._voices.get(rival, ())):
                continue
            came = [one for one in self._past.declarations_of(rival) if one.path in {each.path for each in had}]
            if not (
                came and came[-1].commit.age < had[-1].commit.age and self._past.is_after(came[-1].commit, subject)
            ):
                continue
            uses = self.territory(subject, rival).uses
            if uses:
                message = f"{_claim(subject, stance)}, and {rival.name} has since come in for the same job."
                sides = [subject.quoting(stance.words), *self._sides(uses)]
                hint = f"Take {rival.name} out of the code, or record what it is for with `kb new`."
                finding = drift("rival-in-use", [subject], rival.name, message, sides, hint)
                yield replace(finding, grounding=_grounding(stance))

    def _holds_code_for(self, technology: Technology) -> bool:
        if technology.ecosystem != ANY:
            return technology.ecosystem != NONE and technology.ecosystem in self._usage.ecosystems
        if self._usage.is_mostly_a_back_end:
            return True
        servers = [one for one in known_technologies() if one.family in _SERVER_SIDE]
        running = [one for one in self._usage.dependencies if one.manifest in self._usage.running and not one.tool]
        return any(server.is_package(one.ecosystem, one.name) for one in running for server in servers)

    def _came_after(self, technology: Technology, subject: Subject) -> bool:
        return bool(had := self._past.declarations_of(technology)) and self._past.is_after(had[-1].commit, subject)

    def _sides(self, uses: list[Use]) -> list[Side]:
        return [self._usage.side(use) for use in uses[:_PLACES_SHOWN]]


def _claim(subject: Subject, stance: Stance) -> str:
    return f"{subject.name} {_VERBS[stance.verdict]} {stance.technology.name}"


@cache
def _rivals(technology: Technology) -> list[Technology]:
    return list(filter(technology.rivals, known_technologies()))


def _is_older(one: Subject, other: Subject) -> bool:
    return bool(one.header.day and other.header.day and one.header.day < other.header.day)


def _grounding(stance: Stance) -> FindingGrounding:
    return "model" if stance.by_model else "structural"
