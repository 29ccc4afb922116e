"""Learns the forms of the families under one folder."""

from collections.abc import Container

from kb.base.errors import Unreadable
from kb.base.limits import MAX_DOCUMENT_BYTES
from kb.base.memo import Memo
from kb.index.readings import Attempt, Readings
from kb.pipeline.patterns.lesson import Lesson
from kb.records.types import Problem
from kb.sources import documents
from kb.sources.documents.forms.families import Kin, families_in, templates_among
from kb.sources.documents.forms.learning import learn
from kb.sources.documents.forms.shape import Shape, shape_of
from kb.sources.documents.paths import extension
from kb.store.store import Store

# A large family is judged by its newest documents: at least this many, and fewer than twice as many.
_WINDOW = 100


class Learner:
    def __init__(self, store: Store, readings: Readings, memo_name: str) -> None:
        self._store, self._readings = store, readings
        self._shapes = Memo(store.repository.cache_dir, memo_name, list[Shape], writable=not store.dry)

    def lesson(self, root: str, own: dict[str, Attempt], above: dict[str, Attempt]) -> Lesson:
        lesson = Lesson(unreadable=[Problem(path, one.line, one.error) for path, one in own.items() if one.error])
        readings = {path: one.reading for path, one in own.items() if one.reading}
        templates = templates_among(readings | {path: one.reading for path, one in above.items() if one.reading})
        for kin in families_in(root, readings):
            kin.members = kin.members[max(len(kin.members) // _WINDOW - 1, 0) * _WINDOW :]
            paths = [member.path for member in kin.members]
            fitting = [] if kin.is_log else _fitting(templates, kin, own)
            shapes = self._read([*paths, *fitting], lesson, is_log=kin.is_log)
            written = [shape for path in paths for shape in shapes.get(path, ())]
            if form := learn(kin, written, {path: shapes[path][0] for path in fitting if path in shapes}):
                lesson.forms[kin.key] = form
        return lesson

    def _read(self, paths: list[str], lesson: Lesson, *, is_log: bool) -> dict[str, list[Shape]]:
        keys = {path: f"{is_log:d}{''.join(self._readings.parts(path).values())} {path}" for path in paths}
        known, fresh = self._shapes.recall(keys.values()), {}
        for path in (path for path, key in keys.items() if key not in known):
            try:
                fresh[keys[path]] = self._shapes_in(path, is_log=is_log)
            except Unreadable as error:
                lesson.unreadable.append(Problem(path, error.line, error.message))
        self._shapes.keep(fresh)
        known |= fresh
        return {path: known[key] for path, key in keys.items() if key in known}

    def _shapes_in(self, path: str, *, is_log: bool) -> list[Shape]:
        read = self._store.objects.read
        contents = {part: read(blob, MAX_DOCUMENT_BYTES) for part, blob in self._readings.parts(path).items()}
        data = contents.pop(path)
        if not is_log:
            return [shape_of(path, data, contents)]
        entries = documents.excerpts(path, data)
        # The oldest first, whichever end a numbered log grows at.
        anchors = sorted(filter(None, entries), key=lambda anchor: (len(anchor), anchor))
        return [shape_of(path, entries[one].text.encode(), {}) for one in anchors if entries[one].text[:1] in "#="]


def _fitting(templates: list[str], kin: Kin, own: Container[str]) -> list[str]:
    """A template from a folder above has to be borne out by documents."""
    if not kin.members:
        return [path for path in templates if path in own]
    return [path for path in templates if extension(path) == extension(kin.members[-1].path)]
