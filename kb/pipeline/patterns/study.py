"""Reads each family of a commit. A folder is studied again only when one of its documents has changed."""

import hashlib
from collections import defaultdict

from kb.base.memo import Memo
from kb.base.patterns import compile_patterns
from kb.base.progress import Progress
from kb.index.readings import Readings
from kb.pipeline.patterns.lesson import Lesson
from kb.sources import documents
from kb.sources.documents.forms.families import is_named_as_template, root_of, serves
from kb.sources.documents.paths import folder_of
from kb.store.objects import Files
from kb.store.store import Store

# Raise it whenever a family may be learnt differently.
VERSION = 1


def study(store: Store, files: Files, progress: Progress) -> dict[str, Lesson]:
    """By the folder that each family lies under."""
    paths = [path for path in files if documents.is_document(path) and path.isprintable()]
    excluded = set(compile_patterns(store.settings.exclude).match_files(paths if store.settings.exclude else ()))
    roots: dict[str, list[str]] = defaultdict(list)
    for path in sorted(set(paths) - excluded):
        roots[root_of(folder_of(path))].append(path)
    templates = [path for held in roots.values() for path in held if is_named_as_template(path)]
    above = {root: [path for path in templates if serves(path, root)] for root in roots}
    readings, versions = Readings(store, files), f"{VERSION}-{documents.EXTRACTOR_VERSION}"
    keys = {root: _fingerprint(store, readings, [*held, *above[root]]) for root, held in roots.items()}
    memo = Memo(store.repository.cache_dir, f"pattern-lessons-{versions}", Lesson, writable=not store.dry)
    known = memo.recall(keys.values())
    if changed := [root for root in roots if keys[root] not in known]:
        from kb.pipeline.patterns.learner import Learner

        learner = Learner(store, readings, f"pattern-shapes-{versions}")
        attempts = readings.read({path for root in changed for path in (*roots[root], *above[root])})
        for root in progress(changed, "Learning patterns"):
            own, inherited = ({path: attempts[path] for path in paths} for paths in (roots[root], above[root]))
            known[keys[root]] = learner.lesson(root, own, inherited)
        # A file that was not downloaded may be there next time.
        memo.keep({keys[root]: known[keys[root]] for root in changed if not known[keys[root]].unreadable})
    return {root: known[key] for root, key in keys.items()}


def _fingerprint(store: Store, readings: Readings, paths: list[str]) -> str:
    return hashlib.sha256(repr([store.settings.include, *map(readings.parts, paths)]).encode()).hexdigest()
