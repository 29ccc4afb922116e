"""The one way to a chat model: redaction, the cache, the caps and the audit all lie on it."""

import hashlib
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from kb.agents.agent import Agent, O
from kb.agents.audit import INTERRUPTED, Run, open_audit, project_of
from kb.agents.budget import Budget
from kb.agents.cache import ReplyCache
from kb.agents.caller import Caller
from kb.agents.endpoint import chosen_endpoint
from kb.agents.models import Model, likely_tokens, model_name
from kb.agents.outcome import Failed, Outcome, Usage
from kb.agents.schema import system_prompt
from kb.agents.workers import R, T, in_parallel
from kb.base.errors import KbError
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.base.user_settings import UserSettings, cache_folder, load_user_settings

Smaller = Callable[[str], list[str]]

_MENDED_BY_LESS = ("empty", "cut-off", "invalid", "too-long")
_MOST_SPLITS = 2


def open_runtime(
    repository: Repository | None, *, command: str, dry_run: bool = False, max_cost: float | None = None
) -> "Runtime | None":
    """None where the user has configured no model for kb."""
    settings = load_user_settings()
    if settings.model:
        return Runtime(settings, repository, command, dry_run, max_cost)
    if settings.model_url or settings.agent_models:
        given = "model_url" if settings.model_url else "agent_models"
        raise KbError(f"{given} is set, but no model is.", "Name one with `kb config model NAME`.")
    return None


class Runtime:
    def __init__(
        self, settings: UserSettings, repository: Repository | None, command: str, dry_run: bool, max_cost: float | None
    ) -> None:
        # Its patterns are slow to compile, and a command that finds no model has no use for them.
        from kb.base.privacy import Redactor

        if max_cost is not None and not max_cost >= 0:
            raise KbError(f"The most that a run may cost cannot be {max_cost}.", "Give an amount in US dollars.")
        run = Run(uuid.uuid4().hex[:12], time.time(), project_of(repository) if repository else None, command)
        self.dry_run = dry_run
        self._run = run
        self._settings = settings
        self._endpoint = chosen_endpoint(settings)
        self._budget = Budget(run, settings, max_cost)
        self._caller = Caller(self._endpoint, self._budget)
        self._cache = ReplyCache(repository.cache_dir if repository else cache_folder(), writable=not dry_run)
        self._redactor = Redactor()
        self._models: dict[str, Model] = {}
        self._lock = threading.Lock()
        self._is_running = False

    @property
    def usage(self) -> Usage:
        return self._budget.usage

    def identity(self, agent: Agent[Any]) -> str:
        # The digest covers a prompt that was edited and kept its version.
        digest = hashlib.sha256(system_prompt(agent).encode()).hexdigest()[:12]
        return f"{agent.name} {agent.version} {digest} {self._endpoint.provider} {self._model(agent).name}"

    def input_letters(self, agent: Agent[Any]) -> int:
        return self._model(agent).input_letters(agent)

    def run(self, agent: Agent[O], text: str, smaller: Smaller | None = None) -> Outcome[O]:
        """`smaller` splits an input that the model failed on. It must give the same parts each time."""
        with self._audited():
            return self._counted(agent, text, smaller)

    def run_all(
        self, agent: Agent[O], texts: Sequence[str], progress: Progress, label: str, smaller: Smaller | None = None
    ) -> list[Outcome[O]]:
        distinct = list(dict.fromkeys(texts))
        outcomes = self.each(lambda text: self.run(agent, text, smaller), distinct, progress, label)
        by_text = dict(zip(distinct, outcomes, strict=True))
        return [by_text[text] for text in texts]

    def each(self, work: Callable[[T], R], items: Sequence[T], progress: Progress, label: str) -> list[R]:
        """Does work that calls `run`, on as many threads as the model's server is to have requests."""
        if not items:
            return []
        threads = self._settings.model_concurrency or (1 if self._endpoint.is_local else 4)
        with self._audited():
            return in_parallel(work, items, threads, progress, label)

    @contextmanager
    def _audited(self) -> Iterator[None]:
        if self._is_running:
            yield
            return
        self._is_running = True
        self._keep_run(ended=None)
        try:
            yield
        except BaseException as error:
            # Threads that are still at work must begin no further request.
            self._budget.halt(INTERRUPTED if isinstance(error, KeyboardInterrupt) else "The run ended in an error.")
            raise
        finally:
            self._is_running = False
            self._keep_run(ended=time.time())

    def _keep_run(self, ended: float | None) -> None:
        if not self.dry_run:
            with open_audit() as audit:
                audit.keep_run(self._run, self.usage, ended)

    def _counted(self, agent: Agent[O], text: str, smaller: Smaller | None) -> Outcome[O]:
        outcome = self._whole_or_in_parts(agent, text, smaller, ())
        kind = outcome.failure.kind if outcome.failure else None
        with self._lock:
            self.usage.answered += kind is None
            self.usage.cached += outcome.cached
            self.usage.skipped += kind == "stopped"
            self.usage.failed += outcome.fault is not None
        return outcome

    def _whole_or_in_parts(
        self, agent: Agent[O], text: str, smaller: Smaller | None, whole: Sequence[str]
    ) -> Outcome[O]:
        """`whole` has the keys of the inputs that this one is a part of."""
        model, safe = self._model(agent), self._redacted(text)
        key = self._cache.key(self.identity(agent), safe)
        if (output := self._cache.output(agent, key)) is not None:
            return Outcome([output], None, model.name, cached=True)
        smaller = smaller if len(whole) < _MOST_SPLITS else None
        if smaller and self._cache.was_split(key) and (parts := _parts(text, smaller)):
            return self._in_parts(agent, parts, smaller, (*whole, key))
        try:
            output = self._ask(agent, model, safe)
        except Failed as failed:
            if smaller and failed.failure.kind in _MENDED_BY_LESS and (parts := _parts(text, smaller)):
                return replace(self._in_parts(agent, parts, smaller, (*whole, key)), cached=False)
            return Outcome([], failed.failure, model.name)
        self._cache.keep(key, output)
        return Outcome([output], None, model.name)

    def _in_parts(self, agent: Agent[O], parts: list[str], smaller: Smaller, whole: Sequence[str]) -> Outcome[O]:
        outcomes = []
        for part in parts:
            outcomes.append(self._whole_or_in_parts(agent, part, smaller, whole))
            # Only a split that helped is remembered.
            if outcomes[-1].outputs:
                self._cache.keep_splits(whole)
        outputs = [output for outcome in outcomes for output in outcome.outputs]
        failure = next((outcome.failure for outcome in outcomes if outcome.failure), None)
        return Outcome(outputs, failure, outcomes[0].model, all(outcome.cached for outcome in outcomes))

    def _ask(self, agent: Agent[O], model: Model, text: str) -> O:
        # Some servers would silently read only a part of it.
        if model.cannot_hold(text):
            raise Failed("too-long", f"The input is too long for a context of {model.context:,} tokens.")
        if self.dry_run:
            self._budget.estimate(model.spend(likely_tokens(system_prompt(agent) + text), model.output_tokens(agent)))
            raise Failed("not-run", "This is a dry run.")
        return self._caller.answer(agent, model, text)

    def _redacted(self, text: str) -> str:
        return self._redactor.redact(self._endpoint.without_key(text.encode("utf-8", "replace").decode()))

    def _model(self, agent: Agent[Any]) -> Model:
        name = model_name(agent, self._settings)
        with self._lock:
            if name not in self._models:
                self._models[name] = Model(name, self._endpoint, self._settings)
            return self._models[name]


def _parts(text: str, smaller: Smaller) -> list[str]:
    parts = smaller(text)
    return [] if text in parts else parts
