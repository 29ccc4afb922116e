"""The languages, technologies and areas of work that the projects show, each with its evidence."""

import difflib
import math
from collections import Counter, defaultdict
from typing import NamedTuple

from msgspec import Struct

from kb.base.errors import KbError
from kb.portfolio.digest import Item, SkillKind
from kb.portfolio.projects import Portfolio, read_portfolio
from kb.records.types import Problem
from kb.sources.stack import slug


class Evidence(Struct, frozen=True, order=True):
    repo: str
    id: str
    kind: str
    title: str
    # The package that shows it, or for an area the technology.
    through: str
    unverified: bool


class Skill(Struct, frozen=True):
    name: str
    kind: SkillKind
    weight: float
    project_count: int
    evidence: list[Evidence]


class Skills(NamedTuple):
    skills: list[Skill]
    problems: list[Problem]


def read_skills(*, unverified: bool = False) -> Skills:
    """Heaviest first. It writes nothing."""
    portfolio = read_portfolio()
    return Skills(skills_of(portfolio, unverified=unverified), portfolio.problems)


def skills_of(portfolio: Portfolio, *, unverified: bool) -> list[Skill]:
    found: dict[tuple[str, SkillKind], dict[str, Evidence]] = defaultdict(dict)
    for item in portfolio.items(unverified=unverified):
        for sign in item.signs if item.is_settled else ():
            found[sign.name, sign.kind].setdefault(item.reference, _evidence(item, sign.package))
            if sign.area:
                found[sign.area, "area"].setdefault(item.reference, _evidence(item, sign.name))
    skills = [_skill(name, kind, sorted(evidence.values())) for (name, kind), evidence in found.items()]
    return sorted(skills, key=lambda skill: (-skill.weight, skill.name, skill.kind))


def skills_called(name: str, skills: list[Skill]) -> list[Skill]:
    """Those of that very name, or else those whose name holds it."""
    wanted = slug(name)
    exact = [skill for skill in skills if slug(skill.name) == wanted]
    if found := exact or [skill for skill in skills if wanted and wanted in slug(skill.name)]:
        return found
    near = difflib.get_close_matches(name.title(), [skill.name for skill in skills])
    hints = [f"Did you mean {one}?" for one in near] or ["`kb skills` lists them."]
    raise KbError(f"No skill is called {name!r}.", *hints)


def _skill(name: str, kind: SkillKind, evidence: list[Evidence]) -> Skill:
    counts = Counter(one.repo for one in evidence)
    return Skill(name, kind, round(sum(math.log2(1 + count) for count in counts.values()), 1), len(counts), evidence)


def _evidence(item: Item, through: str) -> Evidence:
    return Evidence(item.project, item.id, item.kind, item.title, through, item.unverified)
