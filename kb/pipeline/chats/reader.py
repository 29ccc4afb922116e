"""Reads each conversation that is new or has changed, with a model if there is one, and recalls the others."""

from collections.abc import Iterator, Sequence

from kb.agents.runtime import Runtime
from kb.base.errors import Unreadable
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index.closeness import Closeness
from kb.pipeline.chats.examining import Job, examine, recipe_of, window_letters
from kb.pipeline.chats.findings import Reading, source_path
from kb.pipeline.chats.readings import Readings
from kb.pipeline.chats.repeats import EarlierWindows
from kb.pipeline.chats.transcript import Transcript
from kb.query.chats import project_of
from kb.records.types import Problem
from kb.sources.chats.conversation import Chat
from kb.sources.chats.layout import problem_with


class Reader:
    def __init__(
        self, repository: Repository, runtime: Runtime | None, closeness: Closeness, progress: Progress, *, dry: bool
    ) -> None:
        self.fresh: list[Reading] = []
        self.problems: list[Problem] = []
        self._project, self._cache = project_of(repository), Readings(repository.cache_dir, writable=not dry)
        self._runtime, self._closeness, self._progress = runtime, closeness, progress

    def read(self, chats: Sequence[Chat]) -> list[Reading]:
        recipe = recipe_of(self._runtime) if self._runtime else ""
        self._cache.require_room()
        cached = ((chat, self._cache.of(chat)) for chat in chats)
        known = {source_path(chat): one for chat, one in cached if one and _still_holds(one, chat, recipe)}
        # The latest come first, in case a cap stops the model.
        transcripts = self._transcripts([chat for chat in reversed(chats) if source_path(chat) not in known])
        if self._runtime:
            self._examine(self._runtime, recipe, transcripts)
        else:
            # Making a transcript is all the reading that there is to do.
            for _ in transcripts:
                pass
        for reading in self.fresh:
            reading.recipe = recipe
            if earlier := self._cache.of(reading.chat):
                reading.follow(earlier)
            self._cache.keep(known.setdefault(source_path(reading.chat), reading))
        return [known[path] for path in map(source_path, chats) if path in known]

    def _transcripts(self, chats: Sequence[Chat]) -> Iterator[Transcript]:
        for chat in self._progress(chats, "Reading conversations"):
            try:
                transcript = Transcript(chat, self._project)
            except Unreadable as error:
                self.problems.append(problem_with(chat.path, error))
            else:
                self.fresh.append(transcript.reading)
                yield transcript

    def _examine(self, runtime: Runtime, recipe: str, transcripts: Iterator[Transcript]) -> None:
        letters = window_letters(runtime)
        verdicts = (verdict for one in self._cache.all() if one.recipe == recipe for verdict in one.verdicts)
        jobs = (job for transcript in transcripts for job in self._jobs(transcript, letters))
        examine(jobs, runtime, EarlierWindows(verdicts, self._closeness), self._progress)

    def _jobs(self, transcript: Transcript, letters: int) -> Iterator[Job]:
        try:
            yield from (Job(transcript, window) for window in transcript.windows(letters))
        except Unreadable as error:
            self.problems.append(problem_with(transcript.chat.path, error))
            self.fresh.remove(transcript.reading)


def _still_holds(reading: Reading, chat: Chat, recipe: str) -> bool:
    """Without a model there is nothing to add to what one has found."""
    is_unchanged = (reading.chat.path, reading.chat.version) == (chat.path, chat.version)
    return is_unchanged and (not recipe or (reading.recipe == recipe and reading.is_finished))
