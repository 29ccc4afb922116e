"""Lets a model read the decisions that name a technology in words that the rules do not know."""

from collections import Counter
from collections.abc import Mapping

from kb.agents.agent import fenced
from kb.agents.prompts.choices import CHOICES
from kb.agents.runtime import Runtime
from kb.base.progress import Progress
from kb.base.text import clipped, counted
from kb.check.verify.stances import Stance, Verdict
from kb.check.verify.subjects import Subject
from kb.check.verify.technologies import Name, key_of

_SHOWN_LETTERS = 2500


def add_readings(
    stances: dict[str, list[Stance]],
    subjects: Mapping[str, Subject],
    names: Mapping[str, Name],
    runtime: Runtime,
    progress: Progress,
) -> list[str]:
    """Changes `stances`, and returns notes on what went unread."""
    texts = {
        key: clipped(f"{subjects[key].header.title}\n{subjects[key].body}", _SHOWN_LETTERS)
        for key, found in stances.items()
        if subjects[key].binds and found and all(one.verdict in ("assumed", "named") for one in found)
    }
    inputs = [fenced("decision", text) for text in texts.values()]
    failures: Counter[str] = Counter()
    for key, outcome in zip(texts, runtime.run_all(CHOICES, inputs, progress, "Reading choices"), strict=True):
        if outcome.failure and outcome.failure.kind != "not-run":
            failures[outcome.failure.message] += 1
        read = {stance.technology: stance for stance in stances[key]}
        for said in (one for output in outcome.outputs for one in output.technologies if one.verdict != "mentioned"):
            name = names.get(key_of(said.name))
            if name and key_of(said.name) in key_of(said.quote) and key_of(said.quote) in key_of(texts[key]):
                verdict: Verdict = "chosen" if said.verdict == "chosen" else "passed-over"
                read[name.technology] = Stance(name.technology, verdict, said.quote, by_model=True)
        stances[key] = list(read.values())
    return [f"The model did not read {counted(count, 'decision')}. {why}" for why, count in failures.items()]
