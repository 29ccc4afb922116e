"""Gets one valid answer from a model: the request, its retries, and one repair."""

import random
import threading
from dataclasses import replace
from itertools import count

from kb.agents.agent import Agent, O
from kb.agents.audit import OK, UNANSWERED
from kb.agents.budget import Budget
from kb.agents.endpoint import Endpoint
from kb.agents.models import Model, Spend, likely_tokens
from kb.agents.outcome import BUSY, Failed, stop
from kb.agents.providers import open_provider
from kb.agents.providers.provider import Provider, Reply, Request
from kb.agents.schema import read_output, strict_schema, system_prompt

_ATTEMPTS = 4
# A request that timed out may be billed, and takes the longest to fail. A rate limit may take a minute to lift.
_ATTEMPTS_BY_CAUSE = {"timeout": 2, BUSY: 9}
_FIRST_WAIT_SECONDS = 0.4
_LONGEST_WAIT_SECONDS = 120
_FAULTS_IN_A_ROW = 5
_LETTERS_SHOWN_FOR_REPAIR = 600
_TOKENS_AROUND_A_PROMPT = 300


class Caller:
    def __init__(self, endpoint: Endpoint, budget: Budget) -> None:
        self._endpoint = endpoint
        self._budget = budget
        self._lock = threading.Lock()
        self._provider: Provider | None = None
        self._faults = 0

    def answer(self, agent: Agent[O], model: Model, text: str) -> O:
        try:
            output = self._repaired(agent, model, text)
        except Failed as failed:
            kind = failed.failure.kind
            with self._lock:
                self._faults = faults = self._faults + 1 if kind in ("timeout", "server", "rejected") else 0
            if kind == "stopped":
                self._budget.halt(failed.failure.message)
                raise stop(self._budget.usage.stopped or failed.failure.message) from failed
            if faults >= _FAULTS_IN_A_ROW:
                self._budget.halt(f"The model server failed on {faults} inputs in a row ({kind}).")
            raise
        with self._lock:
            self._faults = 0
        return output

    def _repaired(self, agent: Agent[O], model: Model, text: str) -> O:
        limit = model.output_tokens(agent)
        request = Request(model.name, system_prompt(agent), (text,), strict_schema(agent), limit, model.context)
        reply, result = self._retried(agent, model, request)
        if reply.reasoned or reply.text.lstrip().startswith("<think>"):
            model.reasons = True
            request = replace(request, max_tokens=model.output_tokens(agent))
            if isinstance(result, Failed) and result.failure.kind == "cut-off" and request.max_tokens > limit:
                reply, result = self._retried(agent, model, request)
        if isinstance(result, Failed) and result.failure.kind == "invalid":
            shown = reply.text.strip()[:_LETTERS_SHOWN_FOR_REPAIR].encode("utf-8", "replace").decode() or "…"
            plea = f"{result.failure.message}\nAnswer again, with only the JSON object."
            _, result = self._retried(agent, model, replace(request, turns=(text, shown, plea)))
        if isinstance(result, Failed):
            raise result
        return result

    def _retried(self, agent: Agent[O], model: Model, request: Request) -> tuple[Reply, O | Failed]:
        attempts = count(1)
        while True:
            try:
                return self._once(agent, model, request)
            except Failed as failed:
                attempt = next(attempts)
                if not failed.again or attempt >= _ATTEMPTS_BY_CAUSE.get(failed.cause, _ATTEMPTS):
                    raise
                wait = failed.wait
                if wait is None:
                    wait = _FIRST_WAIT_SECONDS * 2 ** (attempt - 1) * random.uniform(0.75, 1.25)
                if wait > _LONGEST_WAIT_SECONDS:
                    raise stop(f"The model server asks for a wait of {wait:,.0f} seconds. Try again then.") from failed
                self._budget.halted.wait(wait)

    def _once(self, agent: Agent[O], model: Model, request: Request) -> tuple[Reply, O | Failed]:
        """Raises where no reply came. A reply that is of no use is returned with what is wrong with it."""
        provider = self._connected()
        prompt = request.system + "".join(request.turns)
        # No token is shorter than a byte, and the provider may add the schema to the prompt once more.
        longest = len(prompt.encode()) + len(str(request.schema)) + _TOKENS_AROUND_A_PROMPT
        verdict, spend = UNANSWERED, model.spend(longest, request.max_tokens)
        call = self._budget.reserve(agent, model.name, spend)
        try:
            reply = provider.send(request)
            spend = _spend(model, prompt, reply)
            reply = replace(reply, text=self._endpoint.without_key(reply.text))
            try:
                result: O | Failed = reply.flaw or read_output(agent, reply.text)
            except Failed as failed:
                result = failed
            verdict = result.failure.kind if isinstance(result, Failed) else OK
            return reply, result
        except Failed as failed:
            verdict, spend = failed.cause, model.spend(0, 0)
            if verdict == "timeout":
                spend = model.spend(likely_tokens(prompt), request.max_tokens)
            raise
        finally:
            self._budget.settle(call, verdict, spend)

    def _connected(self) -> Provider:
        if self._endpoint.lacks_key:
            lack = f"{self._endpoint.host} needs a key, and ${self._endpoint.key_variable} is not set."
            raise stop(f"{lack} Set it, or name another variable with `kb config model_key_variable`.")
        with self._lock:
            self._provider = self._provider or open_provider(self._endpoint)
            return self._provider


def _spend(model: Model, prompt: str, reply: Reply) -> Spend:
    """A server that counts no tokens must not slip past the caps."""
    return model.spend(_count(reply.input_tokens, prompt), _count(reply.output_tokens, reply.text))


def _count(reported: object, text: str) -> int:
    return reported if isinstance(reported, int) and 0 < reported < 2**32 else likely_tokens(text)
