"""Finds what a design proposes and a rule forbids."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from kb.base.expressions import compile_expression
from kb.check.compiling import compile_rulebook
from kb.check.rulebook import rules_in_force
from kb.check.rules import Rule, Rulebook
from kb.query.checkouts import qualified
from kb.records.graph import Node
from kb.spec.checking.finding import Finding
from kb.spec.checking.proposals import Proposals
from kb.spec.checking.reality import Mention, Reality, folder_of
from kb.spec.citable import split_name

_BRINGS_IN = (
    r"(?i:\b(?:us(?:e|es|ing)|import\w*|add(?:s|ing)?|install\w*|require\w*|depends? on|adopt\w*|with|through|via))"
)
_ENDS_A_NAME = r"(?= *(?:$|[.,;(]|(?:to|for|library|package|driver|client)\b))"
_IMPORT_LINE = re.compile(r"^\s*(?:import|from|use|using|#include)\b|\brequire\b")


def rulebook_for(reality: Reality) -> Rulebook:
    """This repository's rules and the linked ones'. Their decisions go by `REPO:ID`, as a spec cites them."""
    book = rules_in_force(reality.catalog.store.repository)
    rules, problems = [*book.rules], [*book.problems]
    for repo, store in reality.citable.linked.stores.items():
        # Not through the cache, which would write in a repository that kb only reads.
        if theirs := store.tip and compile_rulebook(store):
            rules += [_of_linked(repo, rule) for rule in theirs.rules]
            problems += [f"In {repo}, {problem}" for problem in theirs.problems]
    problems += [f"The rules of {repo} were not checked." for repo in reality.citable.linked.missing]
    return book._replace(rules=rules, problems=problems)


def _of_linked(repo: str, rule: Rule) -> Rule:
    """Its number would be taken for one of this repository's."""
    return rule._replace(decision=rule.decision._replace(id=qualified(repo, rule.decision.id), number=None))


def _home(rule: Rule) -> str | None:
    return split_name(rule.decision.id)[0]


def covers(rule: Rule, file: str, reality: Reality) -> bool:
    """Whether it holds for the file. A rule's paths are those of its own repository."""
    repo, path = reality.split(file)
    if repo == _home(rule):
        return rule.covers(path)
    return _home(rule) is None and not rule.applies_to and rule.covers(path)


def forbidden(proposals: Proposals, rules: Sequence[Rule]) -> Iterator[Finding]:
    for rule in (rule for rule in rules if not rule.fault):
        decision = rule.decision
        for line in _edges(rule, proposals) if rule.kind == "edge" else _uses(rule, proposals):
            message = f"{decision.label} “{decision.title}” forbids {rule}."
            yield Finding(line, "forbidden", message, rule.hint or decision.reason, records=(decision.id,))


def reaches(rule: Rule, service: Node) -> bool:
    """Whether it holds for new code of the service."""
    source = rule.target.rpartition("->")[0].strip() if rule.kind == "edge" else ""
    inside = f"{folder_of(service)}-"
    if rule.reach.exempts(inside) or (source and not _answers_to(_names(service), source)):
        return False
    if source not in ("", "*"):
        return True
    if not rule.applies_to:
        # A linked repository speaks only for its own code, while this one may speak for the whole system.
        return _home(rule) in (None, service.repo)
    is_here = service.repo == _home(rule) and service.folder is not None
    is_within = any(prefix and prefix.startswith(folder_of(service)) for prefix in rule.reach.prefixes)
    return is_here and (rule.covers(inside) or is_within)


def _edges(rule: Rule, proposals: Proposals) -> Iterator[int]:
    for line, edge in proposals.edges:
        sources = edge.source.nodes or [Node(id="new", kind="service", name=edge.source.name)]
        is_its_target = _answers_to(_all_names(edge.target), rule.target.rpartition("->")[2])
        if is_its_target and any(reaches(rule, source) for source in sources):
            yield line


def _uses(rule: Rule, proposals: Proposals) -> Iterator[int]:
    name = re.escape(rule.target.split(":", 1)[-1] if rule.kind == "dependency" else rule.target)
    word = rf"(?<![\w@/.-])(?i:{name})(?![\w-])".replace(r"\*", r"[\w./-]*")
    for line, text, is_code in proposals.lines:
        if rule.kind == "pattern":
            pattern = compile_expression(rule.target, within_lines=True)
            is_hit = any(pattern.search(one.encode()) for one in ([text] if is_code else re.findall("`([^`]+)`", text)))
        elif is_code:
            is_hit = bool(_IMPORT_LINE.search(text) and re.search(word, text))
        else:
            # A module may have the name of an ordinary word, as `requests` does.
            is_hit = bool(re.search(rf"{_BRINGS_IN} (?:the )?(?:`{word}|{word}{_ENDS_A_NAME})", text))
        if is_hit and _holds_for(rule, text, proposals):
            yield line


def _holds_for(rule: Rule, text: str, proposals: Proposals) -> bool:
    if files := proposals.reality.files_in(text):
        return any(covers(rule, file, proposals.reality) for file in files)
    services = proposals.services_for(text)
    return any(reaches(rule, service) for service in services) if services else not (rule.applies_to or _home(rule))


def _all_names(mention: Mention) -> list[str]:
    return [mention.name, *(name for node in mention.nodes for name in _names(node))]


def _names(node: Node) -> list[str]:
    return [node.name, *node.aliases, *filter(None, [node.technology])]


def _answers_to(names: list[str], pattern: str) -> bool:
    return any(fnmatchcase(name.casefold(), pattern.strip().casefold()) for name in names)
