"""Attaches rules to a decision and takes them off, as a person's edit of its record."""

from collections.abc import Sequence
from typing import Any

from kb.base.errors import KbError
from kb.check.compiling import compile_rules, reasons_to_be_idle, rules_of
from kb.check.rules import Rule
from kb.records.fields import ORDER
from kb.records.rules import FORBID, KINDS, faults_in, texts
from kb.store.authoring import Written
from kb.store.commits import Message
from kb.store.desk import desk_for, find_record
from kb.store.store import Store

Stored = dict[str, Any]


class RuleEditor:
    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self.id = find_record(store, name)
        self._desk = desk_for(store, self.id)
        snapshot = self._desk.snapshot
        snapshot.require_readable(self.id)
        if self.id not in snapshot.records or not (file := snapshot.unit(self.id).record):
            raise KbError(f"{self.id} is not a decision that stays, so it can have no rules.")
        self._file, self._header, self._page = file, snapshot.records[self.id].header, store.shelf.page(file)
        self._rules: list[Stored] = self._page.values.get("rules") or []
        self.idle = reasons_to_be_idle(snapshot).get(self.id)

    def compiled(self, rule: Stored) -> list[Rule]:
        if faults := faults_in(rule, self._header.applies_to):
            raise KbError(f"That rule cannot be used: {'; '.join(faults)}.")
        return list(compile_rules(self._header, self._page, self._file.path, [rule]))

    def add(self, rule: Stored) -> Written:
        """It takes the place of one that forbids the same, in the same paths or in none of its own."""
        added = self.compiled(rule)
        replaced = (_identity(rule), _identity(rule | {"applies_to": None}))
        same = [old for old in self._rules if _identity(old) in replaced]
        rules = self._rules if rule in self._rules else [*(old for old in self._rules if old not in same), rule]
        return self._write(rules, f"Forbid {added[0]}" if len(added) == 1 else f"Add {len(added)} rules")

    def remove(self, targets: Sequence[str]) -> Written:
        present = [rule.target for rule in rules_of(self._desk.snapshot, self.id)]
        if missing := [target for target in targets if target not in present]:
            hint = f"It forbids: {', '.join(present)}." if present else "It has no rules."
            raise KbError(f"No rule of {self.id} forbids `{missing[0]}`.", hint)
        rules = filter(None, (_without(rule, targets) for rule in self._rules))
        return self._write(list(rules), f"Stop forbidding {', '.join(targets)}")

    def _write(self, rules: list[Stored], subject: str) -> Written:
        data = self._page.with_value("rules", rules or None, ORDER).render()
        message = Message("edit", f"{subject} under {self._header.number or self._header.title}", records=[self.id])
        self._desk.commit({self._file.path: self._store.objects.write(data)}, message)
        return Written(self.id, self._file.path, self._desk.branch, self._desk.pending)


def _identity(rule: Stored) -> list[tuple[str, ...]]:
    return [texts(rule.get(key)) for key in (*(FORBID + kind for kind in KINDS), "applies_to")]


def _without(rule: Stored, targets: Sequence[str]) -> Stored | None:
    kept = dict(rule)
    for key in (key for key in rule if key.startswith(FORBID) and set(texts(rule[key])) & set(targets)):
        kept[key] = [target for target in texts(rule[key]) if target not in targets]
    kept = {key: value for key, value in kept.items() if value}
    return kept if any(key.startswith(FORBID) for key in kept) else None
