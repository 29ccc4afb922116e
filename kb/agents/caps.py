"""The limits on spending: in dollars where a model's price is known, and otherwise in tokens."""

from dataclasses import dataclass

from kb.agents.audit import Spent
from kb.agents.models import Spend
from kb.base.text import counted
from kb.base.user_settings import UserSettings


@dataclass(frozen=True)
class Cap:
    name: str
    setting: str
    limit: float
    spent: float
    in_money: bool

    def amount(self, value: float) -> str:
        return dollars(value) if self.in_money else counted(int(value), "token")

    def is_passed_by(self, spend: Spend) -> bool:
        return self.spent + ((spend.cost or 0) if self.in_money else spend.tokens) > self.limit


def dollars(cost: float) -> str:
    return f"${cost:,.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def run_cap(settings: UserSettings, spent: Spent, max_cost: float | None, *, in_money: bool) -> Cap:
    if in_money:
        limit = settings.max_cost_per_run if max_cost is None else max_cost
        return Cap("run's cap", "--max-cost or `kb config max_cost_per_run`", limit, spent.cost, True)
    # Whatever the price, a cap of nothing has one meaning.
    if max_cost == 0:
        return Cap("run's cap", "--max-cost", 0, spent.unpriced_tokens, False)
    return Cap("run's cap", "`kb config max_tokens_per_run`", settings.max_tokens_per_run, spent.unpriced_tokens, False)


def daily_cap(settings: UserSettings, spent: Spent, *, in_money: bool) -> Cap:
    if in_money:
        return Cap("daily cap", "`kb config max_cost_per_day`", settings.max_cost_per_day, spent.cost, True)
    return Cap("daily cap", "`kb config max_tokens_per_day`", settings.max_tokens_per_day, spent.unpriced_tokens, False)


def daily_warning(cap: Cap, settings: UserSettings) -> str | None:
    if not cap.spent or cap.spent * 100 < cap.limit * settings.spending_warning_percent:
        return None
    return f"Today's calls took {cap.amount(cap.spent)} of the daily cap of {cap.amount(cap.limit)}."
