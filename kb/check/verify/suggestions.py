"""Rules that would let the hook stop what a decision rejected."""

import shlex
from collections.abc import Iterator

from msgspec import Struct

from kb.check.verify.choices import Choices
from kb.check.verify.technologies import Technology
from kb.check.verify.usage import Usage
from kb.records.rules import bans_of
from kb.records.summary import Summary


class Suggestion(Struct, frozen=True):
    record: str
    technology: str
    command: str


def suggested_rules(choices: Choices, usage: Usage) -> Iterator[Suggestion]:
    ecosystems, seen = sorted({one.ecosystem for one in usage.dependencies} | usage.languages), set()
    for refusal in choices.refusals():
        header, technology = refusal.subject.header, refusal.stance.technology
        packages = {name: one for one in ecosystems for name in technology.packages_in(one)}
        is_settled = header.status == "accepted" and not refusal.stance.by_model and choices.is_outright(refusal)
        if not (packages and is_settled) or (header.id, technology) in seen or _has_rule(header, technology):
            continue
        territory = choices.territory(refusal.subject, technology)
        if choices.champions(refusal) and not territory.patterns:
            continue
        seen.add((header.id, technology))
        options = [("--forbid-dependency", name) for name in packages]
        # Elsewhere a module is seldom named as its package is.
        modules = (name for name, one in packages.items() if one == "npm" or (one == "pypi" and "-" not in name))
        options += [("--forbid-import", name) for name in modules]
        if territory.patterns != list(header.applies_to):
            options += [("--applies-to", pattern) for pattern in territory.patterns or ["*"]]
        words = ["kb", "rule", "add", header.id, *(word for option in options for word in option)]
        yield Suggestion(header.id, technology.name, shlex.join(words))


def _has_rule(header: Summary, technology: Technology) -> bool:
    targets = [ban.target.rpartition(":")[2].lower() for ban in bans_of(header)]
    names = [technology.name, *(package.rpartition(":")[2] for package in technology.packages)]
    return any(name.lower().strip("*") in target for name in names for target in targets)
