"""Which model an agent runs on, how much it can read, and what it costs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kb.agents.agent import Agent
from kb.agents.endpoint import Endpoint
from kb.agents.schema import system_prompt
from kb.base.user_settings import UserSettings, agent_models, model_prices

_USUAL_CONTEXT = 8192
# Prose has about four letters to a token. Code and paths have fewer.
_LETTERS_PER_TOKEN = 3
_MOST_LETTERS_PER_TOKEN = 6
_TOKENS_FOR_A_REPAIR = 350
_FEWEST_LETTERS = 500
_TOKENS_TO_REASON_IN = 8192


@dataclass(frozen=True)
class Spend:
    input_tokens: int
    output_tokens: int
    # None where the price is unknown.
    cost: float | None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def likely_tokens(text: str) -> int:
    return -(-len(text.encode("utf-8", "replace")) // _LETTERS_PER_TOKEN)


def model_name(agent: Agent[Any], settings: UserSettings) -> str:
    return agent_models(settings).get(agent.name) or settings.model or ""


class Model:
    def __init__(self, name: str, endpoint: Endpoint, settings: UserSettings) -> None:
        self.name = name
        # Learnt from its replies.
        self.reasons = False
        self._endpoint = endpoint
        self._settings = settings
        self._own_price = model_prices(settings).get(name)

    @cached_property
    def context(self) -> int:
        if self._settings.model_context:
            return self._settings.model_context
        listed = self._listed(0, 0)
        return (listed and listed.model.context_window) or _USUAL_CONTEXT

    def output_tokens(self, agent: Agent[Any]) -> int:
        chosen = self._settings.model_reasoning_tokens
        return self._limit(agent, _TOKENS_TO_REASON_IN * self.reasons if chosen is None else chosen)

    def input_letters(self, agent: Agent[Any]) -> int:
        # What a run learns of the model is left out, or the next run would cut its inputs elsewhere and miss the cache.
        reply = self._limit(agent, self._settings.model_reasoning_tokens or 0)
        taken = reply + likely_tokens(system_prompt(agent)) + _TOKENS_FOR_A_REPAIR
        return max((self.context - taken) * _LETTERS_PER_TOKEN, _FEWEST_LETTERS)

    def cannot_hold(self, text: str) -> bool:
        return len(text) > self.context * _MOST_LETTERS_PER_TOKEN

    def spend(self, input_tokens: int, output_tokens: int) -> Spend:
        if self._own_price:
            cost = (input_tokens * self._own_price[0] + output_tokens * self._own_price[1]) / 1_000_000
            return Spend(input_tokens, output_tokens, cost)
        listed = self._listed(input_tokens, output_tokens)
        return Spend(input_tokens, output_tokens, float(listed.total_price) if listed else None)

    def _limit(self, agent: Agent[Any], reasoning_tokens: int) -> int:
        return min(agent.max_output_tokens + reasoning_tokens, self.context // 2)

    def _listed(self, input_tokens: int, output_tokens: int) -> Any:
        """By the server's address too: the same name on another server has another price."""
        if not self._endpoint.url.startswith("https:"):
            return None
        from genai_prices import Usage, calc_price

        usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens)
        try:
            return calc_price(usage, self.name, provider_api_url=self._endpoint.url)
        except LookupError:
            return None
