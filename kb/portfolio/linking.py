"""`kb link`: the rules, then the model for what they missed, then the files."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

from kb.agents.agent import fenced, share
from kb.agents.prompts.portfolio import LINKER
from kb.agents.runtime import Runtime
from kb.base.progress import Progress, silently
from kb.base.text import clipped
from kb.portfolio.folder import writing
from kb.portfolio.ledger import Verdict, key_of, read_ledger
from kb.portfolio.links import Link, best_first
from kb.portfolio.matching import Matching, Near, link_between, match_items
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

        by_model = (_link_for(ends, verdicts[key_of(ends.pair)]) for ends in _still_judged(verdicts, portfolio))
        found = {link.pair: link for link in (*filter(None, by_model), *matching.links)}
        is_in_doubt = partial(_is_in_doubt, portfolio, matching, unverified=unverified)
        files = Reconciliation(list(found.values()), is_in_doubt, restore=restore)
        if not dry:
            files.write(verdicts)
    return Linking(
        portfolio,
        best_first(files.links, unverified=unverified),
        files.tally,
        sum(key_of(ends.pair) not in verdicts for ends in matching.near),
        [*portfolio.problems, *files.problems],
        list(_notes(portfolio, matching, files.links, failures)),
    )


def _is_in_doubt(portfolio: Portfolio, matching: Matching, link: Link, *, unverified: bool) -> bool:
    """Whether this run could not have found the link, even if it still holds."""
    if any(map(portfolio.is_in_doubt, link.between)):
        return True
    is_unsought = (link.unverified and not unverified) or (link.origin == "vectors" and matching.without_vectors)
    return bool(is_unsought) and all(end in portfolio.by_reference for end in link.between)


def _notes(portfolio: Portfolio, matching: Matching, links: list[Link], failures: list[str]) -> Iterator[str]:
    if matching.without_vectors:
        yield f"Linked by words alone. {matching.without_vectors}"
    named = {end for link in links for end in link.between if not portfolio.is_in_doubt(end)}
    for end in sorted(named - portfolio.by_reference.keys()):
        yield f"A link of yours names {end}, which is no current record."
    for reason in failures:
        yield f"The model failed on a pair, which the next run tries again: {reason}"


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
    return sorted({outcome.fault for outcome in outcomes if outcome.fault})


def _link_for(ends: Near, verdict: Verdict) -> Link | None:
    if verdict.kind is None or verdict.confidence < _SURE:
        return None
    return link_between(ends, Match(verdict.kind, verdict.confidence, "model", verdict.reason))


def _question(ends: Near) -> str:
    return "\n\n".join(fenced("record", f"{item.kind}: {item.title}\n{item.text}") for item in ends)


def _basis(ends: Near) -> str:
    return origin_digest(_question(ends), 12)
