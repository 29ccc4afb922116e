"""Which side of each conflict the user means to keep."""

from collections.abc import Collection
from dataclasses import dataclass

from kb.base.errors import KbError
from kb.store.conflicts import Choice, Conflict

ALL = "all"


@dataclass(frozen=True)
class Choices:
    """Whose side to keep. Each name is a subject, a prefix or the last six characters of one, or `ALL`."""

    mine: Collection[str] = ()
    theirs: Collection[str] = ()

    def among(self, conflicts: list[Conflict]) -> dict[str, Choice]:
        subjects = {conflict.subject for conflict in conflicts}
        mine, theirs = (
            {_subject(name, subjects) for name in names if name != ALL} for names in (self.mine, self.theirs)
        )
        if both := (mine & theirs) or {ALL}.intersection(self.mine, self.theirs):
            raise KbError(f"Only one side of {min(both)} can be kept.")
        mine |= subjects - theirs if ALL in self.mine else set()
        theirs |= subjects - mine if ALL in self.theirs else set()
        return {subject: "mine" if subject in mine else "theirs" for subject in mine | theirs}


def _subject(name: str, subjects: set[str]) -> str:
    found = [name] if name in subjects else [s for s in subjects if s.startswith(name) or s.endswith(f"-{name}")]
    if len(found) != 1:
        problem = "fits more than one conflict" if found else "names no conflict"
        raise KbError(f"{name!r} {problem}.", f"In conflict: {', '.join(sorted(found or subjects))}.")
    return found[0]
