"""The kinds of rule. A new one is one module here, and one `forbid_` field of the record's `Rule`."""

import importlib

from kb.check.change import Change
from kb.check.rules import Rulebook
from kb.check.trial import Trial

_MODULES = {"import": "imports", "dependency": "dependencies", "pattern": "patterns", "edge": "edges"}


def try_rules(book: Rulebook, change: Change) -> list[Trial]:
    trials = [Trial(rule) for rule in book.rules]
    for kind, module in _MODULES.items():
        if chosen := [trial for trial in trials if trial.rule.kind == kind and not trial.failures]:
            importlib.import_module(f"{__name__}.{module}").examine(chosen, change, book)
    return trials
