"""Finds the rules that a change itself does away with, by superseding their decision or by editing them."""

import posixpath
from collections.abc import Iterable

from kb.check.change import Change
from kb.check.rules import Rule
from kb.pipeline.decisions.extraction import Extraction, extract
from kb.pipeline.decisions.identity import sketch_of
from kb.records.likeness import SIMILAR, likeness
from kb.records.rules import Ban, bans_in
from kb.records.summary import NEVER_ADOPTED, RETIRED
from kb.sources.documents import FoundDecision, Place
from kb.store.objects import Files


def lifted_rules(rules: Iterable[Rule], change: Change, base: str) -> dict[Rule, str]:
    """Each with what the change does to it."""
    sourced = [rule for rule in rules if rule.decision.source]
    if not sourced:
        return {}
    store, after = change.sides.store, change.sides.files
    before = store.objects.files(base)
    changed = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
    # A successor may name a decision by its number, which means something only among its neighbours.
    folders = {posixpath.dirname(rule.decision.source or "") for rule in sourced}

    def read(files: Files) -> Extraction:
        near = {path: blob for path, blob in files.items() if path in changed or posixpath.dirname(path) in folders}
        return extract(store, near, change.progress)

    earlier, later = read(before), read(after)
    return {rule: reason for rule in sourced if (reason := _what_becomes_of(rule, earlier, later))}


def _what_becomes_of(rule: Rule, earlier: Extraction, later: Extraction) -> str | None:
    place = Place(rule.decision.source or "", rule.decision.anchor)
    old = next((one for one in earlier.decisions if one.place == place), None)
    if old is None or any(problem.file == place.path for problem in later.unreadable):
        return None
    same = [one for one in later.decisions if one.place == place]
    known = {one.place for one in earlier.decisions}
    moved = [one for one in later.decisions if one.place not in known and _is_alike(one, old)]
    if (new := next(iter(same or moved), None)) is None:
        # A rule that a person attached to the record outlives the document.
        return "deletes the decision" if _stated(rule, old) else None
    if (successors := _successors(new, later)) and not _successors(old, earlier):
        return f"supersedes the decision by “{successors[0].title}”"
    if new.status != old.status and new.status in (*RETIRED, "proposed"):
        return f"marks the decision as {new.status}"
    if _stated(rule, old) - _stated(rule, new):
        return "edits the rule" if _stated(rule, new) else "removes the rule"
    return None


def _is_alike(one: FoundDecision, other: FoundDecision) -> bool:
    """As a scan would judge, which then keeps the record and its rules."""
    return one.title == other.title or likeness(sketch_of(one), sketch_of(other)) >= SIMILAR


def _successors(decision: FoundDecision, found: Extraction) -> list[FoundDecision]:
    return [one for one in found.decisions if decision.place in one.supersedes and one.status not in NEVER_ADOPTED]


def _stated(rule: Rule, decision: FoundDecision) -> set[Ban]:
    bans = (ban for written in decision.rules for ban in bans_in(written, decision.applies_to))
    return {ban for ban in bans if (ban.kind, ban.target) == (rule.kind, rule.target)}
