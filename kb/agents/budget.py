"""Holds a run to its caps. Each request first reserves the most that it could cost."""

import threading
import time
from typing import Any

from kb.agents.agent import Agent
from kb.agents.audit import Audit, Run, open_audit
from kb.agents.caps import Cap, daily_cap, daily_warning, run_cap
from kb.agents.models import Spend
from kb.agents.outcome import Usage, stop
from kb.base.user_settings import UserSettings


class Budget:
    def __init__(self, run: Run, settings: UserSettings, max_cost: float | None) -> None:
        self.usage = Usage()
        self.halted = threading.Event()
        self._run = run
        self._settings = settings
        self._max_cost = max_cost
        self._turn = threading.Condition()
        self._begun: dict[int, float] = {}
        self._warnings: dict[str, str] = {}

    def reserve(self, agent: Agent[Any], model: str, most: Spend) -> int:
        with self._turn:
            while not self.usage.stopped:
                with open_audit() as audit:
                    passed = next((cap for cap in self._caps(audit, most) if cap.is_passed_by(most)), None)
                    if not passed:
                        call = audit.begin_call(self._run, time.time(), agent.name, agent.version, model, most)
                        self._begun[call] = time.monotonic()
                        return call
                if self._begun:
                    # The requests under way will give back most of what they reserved.
                    self._turn.wait()
                else:
                    self.halt(
                        f"The next call could pass the {passed.name} of {passed.amount(passed.limit)}, of which "
                        f"{passed.amount(passed.spent)} went already. Raise it with {passed.setting}."
                    )
            raise stop(self.usage.stopped)

    def settle(self, call: int, result: str, spend: Spend) -> None:
        with self._turn:
            seconds = time.monotonic() - self._begun.pop(call)
            self._turn.notify_all()
            self._add(spend)
            with open_audit() as audit:
                audit.end_call(call, result, spend, seconds)
                daily = self._caps(audit, spend)[-1]
            self._warn(daily.setting, daily_warning(daily, self._settings))

    def estimate(self, spend: Spend) -> None:
        with self._turn:
            self._add(spend)
            usage = self.usage
            total = Spend(usage.unpriced_tokens, 0, None if spend.cost is None else usage.cost)
            with open_audit(writing=False) as audit:
                caps = self._caps(audit, total)
            for cap in caps:
                if cap.is_passed_by(total):
                    self._warn(cap.setting, f"The {cap.name} of {cap.amount(cap.limit)} may stop the real run early.")

    def halt(self, reason: str) -> None:
        """The first reason is the one that is kept."""
        with self._turn:
            if self.usage.stopped:
                return
            self.usage.stopped = reason
            self.halted.set()
            self._turn.notify_all()

    def _add(self, spend: Spend) -> None:
        self.usage.calls += 1
        self.usage.input_tokens += spend.input_tokens
        self.usage.output_tokens += spend.output_tokens
        self.usage.cost += spend.cost or 0
        if spend.cost is None:
            self.usage.unpriced_tokens += spend.tokens
            if self._max_cost is not None:
                advice = "Give it with `kb config model_prices MODEL=INPUT/OUTPUT`."
                self._warn("price", f"--max-cost cannot hold for a model whose price is unknown. {advice}")

    def _warn(self, topic: str, warning: str | None) -> None:
        self._warnings[topic] = warning or ""
        self.usage.warnings = list(filter(None, self._warnings.values()))

    def _caps(self, audit: Audit, spend: Spend) -> list[Cap]:
        """The run's, then the day's."""
        priced = spend.cost is not None
        return [
            run_cap(self._settings, audit.spent_in(self._run), self._max_cost, in_money=priced),
            daily_cap(self._settings, audit.spent_today(), in_money=priced),
        ]
