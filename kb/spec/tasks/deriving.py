"""Works out a spec's tasks without a model: contracts and schemas, then providers, then their callers."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from kb.base.markdown import plain
from kb.base.text import clipped
from kb.query.checkouts import qualified
from kb.records.graph import Node, node_id
from kb.records.tasks import Task
from kb.sources.chats.choices.wording import as_title
from kb.sources.documents.fields.prose import sentences
from kb.sources.documents.markup import inline
from kb.spec.checking.constraints import frozen
from kb.spec.checking.draft import Draft, Role, Sentence
from kb.spec.checking.reality import Reality
from kb.spec.tasks.surroundings import Surroundings, its_folder
from kb.spec.writing.markup import and_joined

CONTRACT, SCHEMA, BUILD, VERIFY = "contract", "schema", "build", "verify"
GENERAL = "general"
_STORES_DATA = re.compile(r"(?i)\b(?:tables?|schemas?|migrations?|columns?)\b")
_DESCRIBING: tuple[Role, ...] = ("proposal", "decisions")
_PAPERWORK = re.compile(r"(?:Concerns|Describes) `|\W*(?i:authors?|owners?|status|date|reviewers?)\W*:")
_MOST_SENTENCES = 8
_MOST_TABLES = 5


class Planner:
    def __init__(self, draft: Draft, reality: Reality) -> None:
        self.draft, self.reality = draft, reality
        # Descriptions and criteria are Markdown, and a title is not.
        self._title = plain(draft.title)
        self.frozen = {one.name for one in frozen(draft, reality)}
        self._steps = draft.points("steps")
        self._design = dict(self._what_it_says())
        self.services = [one for one in self._services() if one.name not in self.frozen]
        self.surroundings = Surroundings(draft, reality, self.services)

    @property
    def fixed_ids(self) -> list[str]:
        return [task_id(kind, one.name) for one in self.services for kind in (CONTRACT, SCHEMA)]

    def tasks(self) -> list[Task]:
        return self.planned(self.work())

    def work(self) -> list[Task]:
        """The author's steps, and one task for each service that has none."""
        steps = list(self._listed_steps())
        whole = [self._whole(one) for one in self.services if all(step.service != one.name for step in steps)]
        return [*steps, *whole]

    def planned(self, work: Sequence[Task]) -> list[Task]:
        """The work with what must come before it and after it, each task in full."""
        groundwork = [*self._contracts(), *self._schemas()]
        work = [self.surroundings.completed(self._with_the_authors_words(task)) for task in work]
        groundwork = [self.surroundings.completed(self._with_constraints(one), with_code=False) for one in groundwork]
        tasks = {task.id: task for task in (*groundwork, *work)}
        for task in work:
            service = self.reality.part(task.service) if task.service else None
            providers = {link.target.name for link in self.reality.links(service)} if service else set()
            providers |= {
                one.name for one in self.services for link in self.reality.consumers(one) if link.source == service
            }
            for other in groundwork:
                if other.service == task.service or (other.service in providers and other.id.startswith(CONTRACT)):
                    let_wait(tasks, task.id, other.id)
            for other in (other for other in work if other.service in providers):
                let_wait(tasks, task.id, other.id)
        tasks[VERIFY] = self._verification(list(tasks.values()))
        return [
            replace(one, files=tuple(path for path in one.files if path not in self.frozen)) for one in _reduced(tasks)
        ]

    def _what_it_says(self) -> Iterator[tuple[str, list[str]]]:
        """Each sentence of the design with its services: those that it names, or else those that it goes on about."""
        about: dict[int, list[str]] = {}
        for text, _, role, within in self.draft.sentences:
            if role in (*_DESCRIBING, "questions") and not _PAPERWORK.match(text):
                about[within] = [one.name for one in self.reality.services_in(text)] or about.get(within, [])
                if role != "questions":
                    yield text, about[within]

    def _services(self) -> list[Node]:
        """Those of its header and its steps. Without a header, those that its design names."""
        listed = [
            self.reality.part(name) or Node(id=node_id("service", name), kind="service", name=name)
            for name in self.draft.listed("services")
        ]
        named = listed or [node for text in self._design for node in self.reality.services_in(text)]
        stepped = [node for step in self._steps for node in self.reality.services_in(step.text)[:1]]
        return list({node.name: node for node in (*named, *stepped)}.values())

    def _contracts(self) -> Iterator[Task]:
        for service in self.services:
            links = [link for link in self.reality.links(target=service) if link.source in self.services]
            links += [link for link in self.reality.consumers(service) if link.source in self.services]
            if not links:
                continue
            callers = and_joined(sorted({link.source.name for link in links}))
            today = sorted({route for link in links for route in (*link.edge.through, *link.edge.topics)})
            files = self.surroundings.contracts(service, [link.source for link in links])
            copies = ["The copies of the contract agree, and the code that is generated from them is rebuilt."]
            yield Task(
                id=task_id(CONTRACT, service.name),
                title=f"Define what {service.name} offers to {callers}",
                track=service.name,
                service=service.name,
                description=f"For “{self._title}”, settle the requests, replies and errors between {service.name} "
                f"and {callers}. If today's interface is enough, say so and close this task.",
                files=files or self.surroundings.files(service),
                signatures=tuple(today),
                acceptance=(
                    f"The interface is written down, and suits both {service.name} and {callers}.",
                    "Today's requests stay valid, so that each side can be deployed alone.",
                    *(copies if len(files) > 1 else ()),
                ),
            )

    def _schemas(self) -> Iterator[Task]:
        said = [text for text in self._design if _STORES_DATA.search(text)]
        for service in self.services:
            tables = [
                node
                for node in self.reality.system.nodes
                if node.kind == "entity"
                and any(service in self.reality.holders(qualified(item.repo, item.path)) for item in node.evidence)
            ]
            named = [one for one in tables if re.search(rf"`{re.escape(one.short_name)}`", " ".join(said))]
            about = [text for text in said if service.name in self._design[text][:1]]
            if about or named or (said and len(self.services) == 1):
                shown = (named or tables)[:_MOST_TABLES]
                declaring = dict.fromkeys(qualified(item.repo, item.path) for one in shown for item in one.evidence[:1])
                yield Task(
                    id=task_id(SCHEMA, service.name),
                    title=f"Change the schema of {service.name}",
                    track=service.name,
                    service=service.name,
                    description=" ".join((about or said)[:_MOST_SENTENCES]),
                    files=tuple(declaring) or its_folder(service),
                    signatures=tuple(f"{one.short_name}({', '.join(one.columns)})" for one in shown),
                    acceptance=("The migration runs on existing data, and today's code works with the new schema.",),
                )

    def _listed_steps(self) -> Iterator[Task]:
        """A step waits for the one before it in its track. One that names no service waits for all before it."""
        earlier: list[Task] = []
        for step in self._steps:
            named = [one for one in self.reality.services_in(step.text) if one in self.services]
            service = named[0].name if named else self.services[0].name if len(self.services) == 1 else ""
            title = as_title(inline.plain(next(iter(sentences(step.text)), step.text)))
            task = Task(
                id=task_id("step", title, [*self.fixed_ids, *(one.id for one in earlier)]),
                title=title or "Step",
                track=service or GENERAL,
                service=service,
                description=step.text,
                depends_on=tuple(one.id for one in earlier if not service or one.service in (service, "")),
                files=tuple(self.reality.files_in(step.text)),
            )
            earlier.append(task)
            yield task

    def _whole(self, service: Node) -> Task:
        title = f"{self.draft.title}: the part in {service.name}" if len(self.services) > 1 else self.draft.title
        return Task(id=task_id(BUILD, service.name), title=title, track=service.name, service=service.name)

    def _with_the_authors_words(self, task: Task) -> Task:
        general = [text for text, about in self._design.items() if not about]
        design = [*(text for text, about in self._design.items() if task.service in about), *general]
        criteria = [one.text for one in self.draft.points("acceptance") if self._concerns(one.text, task)]
        said = " ".join(text for text in design[:_MOST_SENTENCES] if text not in task.description)
        opening = task.description or f"Make the changes that {task.service} needs for “{self._title}”."
        tested = f"Tests{f' of {task.service}' * bool(task.service)} cover the new behaviour, and the old ones pass."
        description = "\n".join(filter(None, [opening, said and f"The design says: {said}"]))
        return self._with_constraints(
            replace(task, description=description, acceptance=(*task.acceptance, *criteria, tested))
        )

    def _with_constraints(self, task: Task) -> Task:
        lines = [f"Constraint: {one.text}" for one in self.draft.points("constraints") if self._limits(one, task)]
        return replace(task, description="\n".join([task.description, *lines]))

    def _limits(self, constraint: Sentence, task: Task) -> bool:
        """One about a service that has no task, such as a frozen one, holds for everybody."""
        named = {one.name for one in self.reality.services_in(constraint.text) if one in self.services}
        return not (named and task.service) or task.service in named

    def _concerns(self, text: str, task: Task) -> bool:
        return len(self.services) <= 1 or any(one.name == task.service for one in self.reality.services_in(text))

    def _verification(self, before: Sequence[Task]) -> Task:
        criteria = [one.text for one in self.draft.points("acceptance")]
        names = and_joined([one.name for one in self.services])
        task = Task(
            id=VERIFY,
            title=f"{self.draft.title}: try it end to end" if before else self.draft.title,
            track=GENERAL,
            description=f"Run {names or 'the system'}, and go through the feature as its user would."
            if before
            else clipped(" ".join(self._design), 1000) or self._title,
            depends_on=tuple(one.id for one in before),
            acceptance=tuple(criteria or [f"An end-to-end test shows that “{self._title}” works."]),
        )
        return self.surroundings.completed(self._with_constraints(task))


def task_id(kind: str, name: str, taken: Iterable[str] = ()) -> str:
    if kind in (CONTRACT, SCHEMA, BUILD):
        return node_id(kind, name)
    slug = "-".join(re.findall("[a-z0-9]+", name.lower())[:6])[:80].strip("-") or kind
    used = {*taken, VERIFY}
    return next(one for one in (slug, *(f"{slug}-{number}" for number in range(2, len(used) + 3))) if one not in used)


def let_wait(tasks: dict[str, Task], waiting: str, first: str) -> None:
    """Unless that would close a cycle, as between services that call each other."""
    if waiting != first and waiting not in _before(tasks, first) and first not in tasks[waiting].depends_on:
        tasks[waiting] = replace(tasks[waiting], depends_on=(*tasks[waiting].depends_on, first))


def _before(tasks: dict[str, Task], name: str) -> set[str]:
    found, waiting = set(), list(tasks[name].depends_on)
    while waiting:
        if (one := waiting.pop()) not in found:
            found.add(one)
            waiting += tasks[one].depends_on
    return found


def _reduced(tasks: dict[str, Task]) -> Iterator[Task]:
    """Without the dependencies that others imply."""
    for task in tasks.values():
        implied = {name for one in task.depends_on for name in _before(tasks, one)}
        yield replace(task, depends_on=tuple(one for one in task.depends_on if one not in implied))
