"""A small agent, and the ways in which these tests run it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kb.agents.agent import Agent
from kb.agents.history import find_run, recent_runs
from kb.agents.runtime import open_runtime
from kb.base.progress import silently


class Item(Struct):
    title: Annotated[str, Meta(description="What was decided.")]
    kind: Literal["decision", "rule"] = "decision"
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None


class Found(Struct):
    items: list[Item] = []


FINDER = Agent("finder", 1, "List the decisions in the text.", Found, 100)
NOTHING = {"items": []}


def echo(agent, text):
    return Found([Item(text)])


def runtime(repository=None, **options):
    return open_runtime(repository, command="test", **options)


def run(text="Use Postgres.", **options):
    return runtime(**options).run(FINDER, text)


def run_all(opened, texts, smaller=None):
    return opened.run_all(FINDER, texts, silently, "Finding", smaller)


def titles(outcome):
    return [item.title for output in outcome.outputs for item in output.items]


def kinds(outcomes):
    return [outcome.failure and outcome.failure.kind for outcome in outcomes]


def last_run():
    return recent_runs(None, 1)[0]


def last_results():
    return [call.result for call in find_run(last_run().id)[1]]


def halves(text):
    words = text.split()
    middle = len(words) // 2
    return [" ".join(words[:middle]), " ".join(words[middle:])] if middle else []
