"""Every judgement that people made, and that must therefore be in the knowledge in the end.

Each edit and each reason holds a word that is used only once, so it can be looked for. A judgement is released only if
a person who saw it replaced it, or if `kb sync` showed it as the side that lost.
"""

import itertools
import json
import re

from kb.records.fields import edited_fields
from kb.store.judgement import version_of


class Account:
    def __init__(self):
        # By word, the record that must hold it.
        self.edits = {}
        # Each is a record's id with a reason ("" if its file was just deleted), an edge or a field.
        self.dismissals, self.deleted_edges, self.judged_fields = set(), set(), set()
        # Records of which an update or the removal was declined.
        self.declined = set()
        self._numbers = itertools.count(1)

    def new_word(self):
        return f"word{next(self._numbers)}z"

    def release(self, words):
        for word in words:
            self.edits.pop(word, None)

    def lost_openly(self, conflict):
        lost = conflict["theirs" if conflict["kept"] == "mine" else "mine"]["value"]
        self.release(words := words_in(json.dumps(lost)))
        if conflict["field"] == "the dismissal" and "dismissed" in lost:
            self.dismissals -= {(conflict["subject"], reason) for reason in ("", *words)}

    def check(self, final):
        for word, record_id in self.edits.items():
            assert word in words_of(final, record_id), f"{word} of {record_id} was lost"
        for record_id, reason in self.dismissals:
            assert final.unit(record_id).record is None, f"the dismissal of {record_id} ({reason}) was lost"
            assert not reason or reason in words_of(final, record_id), f"the reason {reason} was lost"
        for record_id, name in self.deleted_edges:
            assert name not in version_of(final.shelf, final.unit(record_id)).page.fields, f"{name} came back"
        for record_id in final.records.keys() & final.entries.keys() - self.declined:
            version = version_of(final.shelf, final.unit(record_id))
            edited = {(record_id, name) for name in edited_fields(version.page, version.extracted)}
            assert not version.extracted or edited <= self.judged_fields, "kb's own work passes for a person's edit"


def words_in(text):
    return re.findall(r"word\d+z", text)


def words_of(snapshot, record_id):
    return words_in("".join(snapshot.shelf.read(file.blob).decode() for file in snapshot.unit(record_id) if file))
