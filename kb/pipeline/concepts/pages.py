"""A concept's summary, from its members' titles and standing."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from kb.base.text import clipped, counted
from kb.records.fields import Fields
from kb.records.page import BODY, as_prose
from kb.records.summary import Summary

BY_A_MODEL = "## In a model's words"

_HOLDS = "## What holds now"
_PROPOSED = "## Proposed"
_RETIRED = "## Replaced or rejected"
_BY_KIND = {"business-rule": "## Rules", "intent": "## Goals", "problem": "## Open problems"}
_SOLVED = "## Solved problems"
_SECTIONS = (_HOLDS, _PROPOSED, _RETIRED, *_BY_KIND.values(), _SOLVED)
_DRAWN_FROM = "Drawn from "
_TITLE_LETTERS = 160


def summary_of(members: Sequence[Summary], key_terms: Sequence[str], solved: Container[str]) -> Fields:
    lines = defaultdict(list)
    for member in sorted(members, key=lambda member: (member.date or datetime.date.min, member.id), reverse=True):
        section = _SOLVED if member.current and member.id in solved else _section_for(member)
        lines[section].append(_line(member))
        if member.current and member.status == "accepted":
            lines[_BY_KIND["business-rule"]] += _rule_lines(member)
    return {BODY: _opening(members, key_terms)} | {name: "\n".join(lines[name]) for name in _SECTIONS}


def models_section(prose: str, members: Sequence[Summary]) -> str:
    return f"{as_prose(prose)}\n\n{_DRAWN_FROM}{', '.join(f'`{one}`' for one in sorted(current_ids(members)))}."


def drawn_from(section: str) -> set[str]:
    return set(re.findall(r"`([a-z0-9-]+)`", section.rpartition(_DRAWN_FROM)[2]))


def current_ids(members: Sequence[Summary]) -> set[str]:
    return {member.id for member in members if member.current}


def _opening(members: Sequence[Summary], key_terms: Sequence[str]) -> str:
    kinds = Counter(member.kind.replace("-", " ") for member in members)
    years = sorted({member.date.year for member in members if member.date})
    span = f", from {' to '.join(map(str, dict.fromkeys([years[0], years[-1]])))}" if years else ""
    tally = ", ".join(counted(count, kind) for kind, count in sorted(kinds.items())) or "No records"
    about = f"About {', '.join(key_terms)}. " if key_terms else ""
    return f"{about}{tally}{span}."


def _section_for(member: Summary) -> str:
    if not member.current:
        return _RETIRED
    return _PROPOSED if member.status == "proposed" else _BY_KIND.get(member.kind, _HOLDS)


def _line(member: Summary) -> str:
    fate: str = "" if member.current else member.status
    if member.replaced_by:
        fate = f"replaced by {', '.join(f'`{successor}`' for successor in member.replaced_by)}"
    facts = ", ".join(str(fact) for fact in (f"`{member.id}`", member.date, fate) if fact)
    return f"- {clipped(member.title, _TITLE_LETTERS)} ({facts})"


def _rule_lines(member: Summary) -> list[str]:
    lines = []
    for rule in member.rules:
        for kind in ("import", "dependency", "pattern", "edge"):
            if what := getattr(rule, f"forbid_{kind}"):
                named = clipped(what if isinstance(what, str) else ", ".join(what), _TITLE_LETTERS)
                lines.append(f"- Forbidden {kind}: {named} (`{member.id}`)")
    return lines
