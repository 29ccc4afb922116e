"""`kb link`: the rules, then the model for what they missed, then the files."""

from contextlib import nullcontext
from dataclasses import dataclass

from kb.agents.agent import fenced
from kb.agents.prompts.portfolio import LINKER
from kb.agents.prompts.triage import share
from kb.agents.runtime import Runtime
from kb.base.progress import Progress, silently
from kb.base.text import clipped
from kb.portfolio.folder import writing
from kb.portfolio.ledger import Verdict, key_of, read_ledger
from kb.portfolio.links import Link, best_first
from kb.portfolio.matching import Near, link_between, match_items
from kb.portfolio.projects import Portfolio, read_portfolio
from kb.portfolio.reconcile import Reconciliation, Tally
from kb.portfolio.rules import Match
from kb.records.ids import origin_digest
from kb.records.types import Problem

_SURE = 0.7
_REASON_LETTERS = 300


@dataclass
class Linking:
    portfolio: Portfolio
    links: list[Link]
    tally: Tally
    # Near pairs on which no model has spoken.
    unjudged: int
    problems: list[Problem]
    notes: list[str]


def link_projects(
    runtime: Runtime | None,
    *,
    rebuild: bool = False,
    restore: bool = False,
    unverified: bool = False,
    dry: bool = False,
    progress: Progress = silently,
) -> Linking:
    with nullcontext() if dry else writing():
        verdicts = dict(read_ledger().verdicts)
        portfolio = read_portfolio(writable=not dry, afresh=rebuild)
        matching = match_items(portfolio.items(unverified=unverified), dry=dry)
        judged = [ends for ends in _still_judged(verdicts, portfolio) if unverified or not ends.unverified]
        near = {ends.pair: ends for ends in (*(judged if rebuild else ()), *matching.near)}
        questions = [ends for ends in near.values() if rebuild or key_of(ends.pair) not in verdicts]
        failures = _ask(runtime, questions, verdicts, progress) if runtime else []

        def is_in_doubt(link: Link) -> bool:
            is_unsought = (link.unverified and not unverified) or (
                link.origin == "vectors" and matching.without_vectors
            )
            still_there = all(end in portfolio.by_reference for end in link.between)
            return any(map(portfolio.is_in_doubt, link.between)) or bool(is_unsought and still_there)

        by_model = (_link_for(ends, verdicts[key_of(ends.pair)]) for ends in _still_judged(verdicts, portfolio))
        found = {link.pair: link for link in (*filter(None, by_model), *matching.links)}
        files = Reconciliation(list(found.values()), is_in_doubt, restore=restore)
        if not dry:
            files.write(verdicts)
    notes = [f"Linked by words alone. {matching.without_vectors}"] * bool(matching.without_vectors)
    named = {end for link in files.links for end in link.between if not portfolio.is_in_doubt(end)}
    notes += [
        f"A link of yours names {end}, which is no current record."
        for end in sorted(named - portfolio.by_reference.keys())
    ]
    return Linking(
        portfolio,
        best_first(files.links, unverified=unverified),
        files.tally,
        sum(key_of(ends.pair) not in verdicts for ends in matching.near),
        [*portfolio.problems, *files.problems],
        [*notes, *(f"The model failed on a pair, which the next run tries again: {reason}" for reason in failures)],
    )


def _still_judged(verdicts: dict[str, Verdict], portfolio: Portfolio) -> list[Near]:
    """Forgets each verdict on a record that has changed or gone."""
    judged = []
    for key, verdict in list(verdicts.items()):
        first, _, second = key.partition("\t")
        one, other = portfolio.by_reference.get(first), portfolio.by_reference.get(second)
        if one and other and verdict.basis == _basis(Near(one, other)):
            judged.append(Near(one, other))
        elif not (portfolio.is_in_doubt(first) or portfolio.is_in_doubt(second)):
            del verdicts[key]
    return judged


def _ask(runtime: Runtime, questions: list[Near], verdicts: dict[str, Verdict], progress: Progress) -> list[str]:
    """Adds to `verdicts`, and gives the reasons of any failures."""
    outcomes = runtime.run_all(LINKER, list(map(_question, questions)), progress, "Judging pairs")
    for ends, outcome in zip(questions, outcomes, strict=True):
        for answer in outcome.outputs:
            kind = None if answer.relation == "unrelated" else answer.relation
            reason = clipped(answer.reason, _REASON_LETTERS)
            verdicts[key_of(ends.pair)] = Verdict(_basis(ends), kind, share(answer.confidence), reason)
    failures = (outcome.failure for outcome in outcomes if outcome.failure)
    return sorted({failure.message for failure in failures if failure.kind not in ("stopped", "not-run")})


def _link_for(ends: Near, verdict: Verdict) -> Link | None:
    if verdict.kind is None or verdict.confidence < _SURE:
        return None
    return link_between(ends, Match(verdict.kind, verdict.confidence, "model", verdict.reason))


def _question(ends: Near) -> str:
    return "\n\n".join(fenced("record", f"{item.kind}: {item.title}\n{item.text}") for item in ends)


def _basis(ends: Near) -> str:
    return origin_digest(_question(ends), 12)
