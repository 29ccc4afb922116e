"""Answers a question from the records of many projects, in one ranking."""

from msgspec.structs import asdict

from kb.base.errors import KbError
from kb.base.progress import Progress, silently
from kb.index.filters import Filters
from kb.index.projects import Joined, Reach, with_joined
from kb.query.question import Question
from kb.query.search import Answer, Hit, ranking_in
from kb.query.snippets import snippet


class ProjectHit(Hit, kw_only=True):
    repo: str

    @property
    def reference(self) -> str:
        return f"{self.repo}:{self.id}"


def search_projects(
    reach: Reach, text: str, *, count: int, filters: Filters, lexical: bool = False, progress: Progress = silently
) -> Answer:
    question = Question(text)

    def answer_from(index: Joined) -> Answer:
        if not index.members.by_name:
            hints = list(map(str, index.state.problems)) or ["Add one with `kb projects add PATH|URL`."]
            raise KbError("There is no project whose knowledge can be searched.", *hints)
        ranking, notes = ranking_in(index, reach.cache_dir, question, filters, lexical=lexical)
        terms = index.rarest_first(question.terms)
        hits: list[Hit] = [
            ProjectHit(
                **asdict(stored.summary),
                repo=stored.repo,
                score=round(score, 4),
                snippet=snippet(stored, question, terms),
            )
            for stored, score in ranking.best(count)
        ]
        return Answer(hits, index.state.problems, notes, None, None)

    return with_joined(reach, progress, answer_from)
