"""`forbid_edge`: a connection in the system's graph, which is read from the code on both sides of the change."""

import re
from functools import cache

from kb.base.errors import Unreadable
from kb.base.expressions import compile_expression
from kb.check.change import Change
from kb.check.rules import Rule, Rulebook
from kb.check.trial import Trial, no_file
from kb.sources.code.grammars import language_of

_NEVER_READ = (".md", ".rst", ".adoc", ".png", ".jpg", ".svg", ".css", ".scss")
# What a line of code must show to have a part in an edge, short of naming its target.
_CONNECTS = (
    r"://|[\"'`}]/[\w{$]|:\d{2,5}\b|env|ur[li]|host|addr|endpoint|connect|client|stub|config|setting|dial|fetch"
    r"|http|request|topic|queue|publish|produce|consume|subscribe|listen|send|server|route|mapping"
)


def examine(trials: list[Trial], change: Change, book: Rulebook) -> None:
    for trial in trials:
        if trial.rule.applies_to and next(trial.rule.reach.among(change.paths), None) is None:
            trial.failures.append(no_file(trial.rule, change))
    trials = [trial for trial in trials if not trial.failures]
    if change.mode == "staged":
        # Reading the graph takes far longer than all else in a commit, so it is spared where nothing can come of it.
        added = _added_code(change)
        trials = [trial for trial in trials if added is None or _may_concern(trial.rule, added)]
    if trials:
        from kb.check.kinds.edge_matching import match_edges

        match_edges(trials, change)


def _added_code(change: Change) -> dict[str, bytes] | None:
    """The new lines of each file of code, in lower case. None if the change is more than edits to code."""
    paths = [path for path in change.after if not path.endswith(_NEVER_READ)]
    moved = (old.path for path in paths for old in change.before[path] if old.path != path)
    if any(moved) or not all(language_of(path) or path.endswith(_NEVER_READ) for path in (*paths, *change.removed)):
        return None
    change.prepare(paths)
    added = {}
    for path in paths:
        try:
            old = {line for version in change.before[path] for line in change.read(version).split(b"\n")}
            new = set(change.read(change.after[path]).split(b"\n"))
        except Unreadable:
            return None
        if any(b"kb-allow" in line for line in old - new):
            return None
        added[path] = b"\n".join(new - old).lower().replace(b"\0", b"")
    return added


def _may_concern(rule: Rule, added: dict[str, bytes]) -> bool:
    words = [word.encode() for word in re.findall(r"[a-z0-9]+", rule.target.rpartition("->")[2].lower())]
    lines = (text for path, text in added.items() if "->" in rule.target or rule.covers(path))
    return any(any(word in text for word in words) or _connects(text) for text in lines)


@cache
def _connects(text: bytes) -> bool:
    return compile_expression(_CONNECTS).search(text) is not None
