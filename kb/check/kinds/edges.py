"""`forbid_edge`: a connection in the system's graph, which is read from the code on both sides of the change."""

import re
from fnmatch import fnmatchcase
from functools import cache

from kb.base.errors import Unreadable
from kb.base.expressions import compile_expression
from kb.check.change import Change
from kb.check.rules import ANY_SOURCE, Rule, Rulebook
from kb.check.trial import Trial, no_file
from kb.sources.code.grammars import language_of
from kb.sources.ownership import is_test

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
    if change.mode in ("staged", "planned"):
        # Reading the graph takes far longer than all else in a commit, so it is spared where nothing can come of it.
        added = _added_code(change)
        trials = [trial for trial in trials if added is None or _may_concern(trial.rule, added, book)]
    if trials:
        from kb.check.kinds.edge_matching import match_edges

        match_edges(trials, change)


def _added_code(change: Change) -> dict[str, bytes] | None:
    """The new lines of each file of code, in lower case. None if the change is more than edits to code."""
    paths = [path for path in change.after if not (path.endswith(_NEVER_READ) or is_test(path))]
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


def _may_concern(rule: Rule, added: dict[str, bytes], book: Rulebook) -> bool:
    source, target = map(str.lower, rule.ends)
    words = [word.encode() for word in re.findall(r"[a-z0-9]+", target)]
    paths = (path for path in added if (rule.covers(path) if source == ANY_SOURCE else _may_be_of(source, path, book)))
    return any(_connects(added[path]) or any(word in added[path] for word in words) for path in paths)


def _may_be_of(source: str, path: str, book: Rulebook) -> bool:
    """Unless the reviewed graph knows the source, and gives the file to another service."""
    folders = {folder for folder, names in book.services if any(fnmatchcase(name.lower(), source) for name in names)}
    around = [folder for folder, _ in book.services if path.startswith(f"{folder}/")]
    return not folders or not around or max(around, key=len) in folders


@cache
def _connects(text: bytes) -> bool:
    return compile_expression(_CONNECTS).search(text) is not None
