"""Has a model read the windows of conversations: triage first, then the extractors that the topics call for."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from kb.agents.agent import Agent, fenced
from kb.agents.outcome import Outcome
from kb.agents.prompts.extractors import EXTRACTORS, MOST_FINDINGS, ROUTES
from kb.agents.prompts.triage import TRIAGE
from kb.agents.runtime import Runtime
from kb.base.progress import Progress
from kb.base.text import clipped
from kb.pipeline.chats.checking import checked
from kb.pipeline.chats.findings import Candidate, Discard, Verdict, day_of, turn_hash
from kb.pipeline.chats.repeats import EarlierWindows
from kb.pipeline.chats.transcript import Transcript
from kb.records.vocabulary import PageKind
from kb.sources.chats.quotes import located
from kb.sources.chats.windows import Window

AGENTS: tuple[Agent[Any], ...] = (TRIAGE, *EXTRACTORS.values())

# A model finds more in a short text, even one that could read a long one.
_MOST_LETTERS = 10_000
_FENCE_LETTERS = 100
_EXCERPT_LETTERS = 1000
_FEWEST_LETTERS_TO_STAND_ALONE = 60
_WINDOWS_IN_MEMORY = 500
_GIVEN_WORDS_IN_MEMORY = 600_000


class Job(NamedTuple):
    transcript: Transcript
    window: Window


def recipe_of(runtime: Runtime) -> str:
    return "; ".join([str(window_letters(runtime)), *map(runtime.identity, AGENTS)])


def window_letters(runtime: Runtime) -> int:
    return min(_MOST_LETTERS, *(runtime.input_letters(agent) - _FENCE_LETTERS for agent in AGENTS))


def examine(jobs: Iterable[Job], runtime: Runtime, earlier: EarlierWindows, progress: Progress) -> None:
    """Adds each window's verdict to its transcript's reading."""
    for batch in _batches(jobs):
        verdicts = [_unjudged(job.window) for job in batch]
        originals = [earlier.original_of(verdict) for verdict in verdicts]
        novel = [(job, verdict) for job, verdict, one in zip(batch, verdicts, originals, strict=True) if not one]
        runtime.each(lambda item: _judge(*item, runtime), novel, progress, "Asking the model")
        unsettled = []
        for job, verdict, original in zip(batch, verdicts, originals, strict=True):
            job.transcript.reading.verdicts.append(verdict)
            if original and not _take_over(job, verdict, original):
                unsettled.append((job, verdict))
        runtime.each(lambda item: _judge(*item, runtime), unsettled, progress, "Asking the model")


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    for job in jobs:
        batch.append(job)
        held = sum(transcript.given.size for transcript in {one.transcript for one in batch})
        if len(batch) >= _WINDOWS_IN_MEMORY or held > _GIVEN_WORDS_IN_MEMORY:
            yield batch
            batch = []
    yield batch


def _unjudged(window: Window) -> Verdict:
    acts = window.acts
    words = " ".join(act.text for act in acts)
    in_full = all(act.role == "human" and len(act.text) >= _FEWEST_LETTERS_TO_STAND_ALONE for act in acts)
    return Verdict(
        turn=turn_hash(acts[0].turn),
        time=acts[0].turn.time,
        excerpt=clipped(words, _EXCERPT_LETTERS),
        outcome="unfinished",
        stands_alone=in_full and len(words) <= _EXCERPT_LETTERS,
    )


def _judge(job: Job, verdict: Verdict, runtime: Runtime) -> None:
    triage = _ask(runtime, TRIAGE, job.window)
    kept = [labels for labels in triage.outputs if not labels.objections]
    if not (kept or triage.failure):
        verdict.outcome, verdict.reason = "dropped", ", ".join(triage.outputs[0].objections)
        return
    topics = [topic for topic in ROUTES if any(topic in labels.domain.topics for labels in kept)]
    # A dry run cannot know the topics, so it counts on all of them.
    routed = {"decision", *map(ROUTES.__getitem__, ROUTES if triage.failure and runtime.dry_run else topics)}
    failures = [triage.failure]
    for kind, agent in EXTRACTORS.items():
        if kind in routed:
            outcome = _ask(runtime, agent, job.window)
            failures.append(outcome.failure)
            _gather(kind, outcome, job, verdict)
    failure = next(filter(None, failures), None)
    verdict.topics = tuple(topics)
    verdict.outcome, verdict.reason = ("unfinished", failure.message) if failure else ("kept", "")


def _ask(runtime: Runtime, agent: Agent[Any], whole: Window) -> Outcome[Any]:
    windows: dict[str, Window] = {}

    def prompt(window: Window) -> str:
        windows[text := fenced("excerpt", window.text)] = window
        return text

    return runtime.run(agent, prompt(whole), lambda text: list(map(prompt, windows[text].halves())))


def _gather(kind: PageKind, outcome: Outcome[Any], job: Job, verdict: Verdict) -> None:
    for output in outcome.outputs:
        for finding in sorted(output.findings, key=lambda finding: -finding.confidence)[:MOST_FINDINGS]:
            result = checked(kind, finding, job.window, job.transcript)
            if isinstance(result, Discard):
                verdict.discards.append(result)
            elif not any(_is_one_find(result, other) for other in verdict.candidates):
                verdict.candidates.append(result)


def _is_one_find(one: Candidate, other: Candidate) -> bool:
    """Two extractors often take up the same sentence. One sentence may hold two decisions, though."""
    overlap = one.quote in other.quote or other.quote in one.quote
    return overlap and (one.kind != other.kind or one.title == other.title)


def _take_over(job: Job, verdict: Verdict, original: Verdict) -> bool:
    """Gives a window the findings of the one that it repeats. False if they may not hold for it."""
    # The same complaint may get another fix the second time.
    if original.outcome == "unfinished" or "debugging" in original.topics:
        return False
    candidates = []
    for candidate in original.candidates:
        found = ((act.turn, quote) for act in job.window.acts if (quote := located(candidate.quote, act.turn.text)))
        if not (place := next(found, None)):
            return False
        turn, quote = place
        if not job.transcript.given.holds(quote, turn, is_the_persons=True):
            candidates.append(
                replace(candidate, quote=quote, turn=turn_hash(turn), date=day_of(turn, job.transcript.chat))
            )
    verdict.outcome, verdict.reason, verdict.candidates = "repeat", "it repeats an earlier window", candidates
    return True
