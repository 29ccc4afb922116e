"""The commits of the knowledge branch: who made each, what it changed, and what its message gives away."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from kb.base.git import Git
from kb.records import layout
from kb.store.commits import ACTION, EDITED_BY, PROPOSED_BY
from kb.store.wording import as_worded

_FIELDS = ("%H %P", "%aN", "%aE", "%at", "%cN", "%cE", "%ct", "%B")
_PERSON = r"(?P<name>[^<\n]*) <(?P<email>[^>\n]*)>"
_ACTION = re.compile(rf"^[ \t]*{ACTION}: (\w+)", re.MULTILINE)
_PROPOSER = re.compile(rf"^{PROPOSED_BY}: {_PERSON} (?P<time>\d{{1,11}})\b", re.MULTILINE)
_EDITOR = re.compile(rf"^{EDITED_BY}: (?P<id>\S+) {_PERSON}", re.MULTILINE)
# A forge names the authors of a squash in trailers, and `git merge --squash` quotes their commits.
_CO_AUTHOR = re.compile(rf"^(?:Co-authored-by|Author): +{_PERSON}", re.MULTILINE | re.IGNORECASE)
_PULL_REQUEST = re.compile(r"\AMerge pull request (#\d+)|\A.*\((#\d+)\)$|^See merge request \S*(!\d+)", re.MULTILINE)
_FORGE = re.compile(r"(?:no-?reply|gitlab)@", re.IGNORECASE)


class Person(Struct, frozen=True):
    name: str
    email: str

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>"

    @property
    def is_forge(self) -> bool:
        return bool(_FORGE.match(self.email))


class Signature(NamedTuple):
    person: Person
    time: int


# By path, the blob before and after. None where there is no file.
Edits = dict[str, tuple[str | None, str | None]]


@dataclass
class Commit:
    id: str
    parents: list[str]
    author: Signature
    committer: Signature
    message: str
    # Against its first parent.
    edits: Edits = field(default_factory=dict)

    @cached_property
    def actions(self) -> list[str]:
        """kb's own commit has one. A squash may quote several, or none."""
        return _ACTION.findall(self.message)

    @property
    def action(self) -> str | None:
        return self.actions[0] if len(self.actions) == 1 else None

    @property
    def subject(self) -> str:
        return as_worded(self.message.partition("\n")[0])

    @property
    def first_paragraph(self) -> str:
        """Of the body, where a dismissal gives its reason."""
        return as_worded(self.message.partition("\n\n")[2].partition("\n\n")[0])

    @cached_property
    def pull_request(self) -> str | None:
        found = _PULL_REQUEST.search(self.message)
        return found[found.lastindex or 0] if found else None

    @property
    def co_authors(self) -> list[Person]:
        return list(dict.fromkeys(Person(one["name"], one["email"]) for one in _CO_AUTHOR.finditer(self.message)))

    @property
    def first_quoted_author(self) -> Person | None:
        """Of the oldest commit that `git merge --squash` quotes."""
        quoted = re.findall(f"^Author: {_PERSON}", self.message, re.MULTILINE)
        return Person(*quoted[-1]) if quoted else None

    @property
    def proposer(self) -> Signature | None:
        """A local approval leaves the proposal's own commit behind, and names its author instead."""
        found = _PROPOSER.search(self.message)
        return Signature(Person(found["name"], found["email"]), int(found["time"])) if found else None

    @cached_property
    def editors(self) -> dict[str, Person]:
        """By record. An approval of a part of a proposal leaves the reviewers' commits behind too."""
        return {one["id"]: Person(one["name"], one["email"]) for one in _EDITOR.finditer(self.message)}

    @property
    def is_revert(self) -> bool:
        return self.subject.startswith(("Revert ", "Reapply ")) or "\nThis reverts commit " in self.message

    @cached_property
    def holds_a_scan(self) -> bool:
        """Whatever its message has become, a scan shows by its mark."""
        if self.actions:
            return "propose" in self.actions
        marks = (after for path, (_, after) in self.edits.items() if layout.is_mark(path))
        return not self.is_revert and any(marks) and any(map(layout.is_entry, self.edits))


def read_commits(git: Git, tips: Sequence[str], since: Sequence[str] = ()) -> dict[str, Commit]:
    """Parents first. Only trees are read, so a partial clone needs no download."""
    options = ("--topo-order", "--reverse", "--root", "--diff-merges=first-parent", "--raw", "--no-abbrev")
    plain = ("--no-renames", "--no-relative", "--no-color", "--no-notes", "--encoding=UTF-8")
    output = git.run("log", "-z", f"--format={'%x00'.join(_FIELDS)}", *options, *plain, *tips, "--not", *since, "--")
    return {commit.id: commit for commit in _parsed(iter(output.split("\0")))}


def _parsed(words: Iterator[str]) -> Iterator[Commit]:
    edits: Edits = {}
    for word in filter(None, (word.lstrip("\n") for word in words)):
        if word.startswith(":"):
            old_mode, new_mode, old, new, _ = word[1:].split(" ")
            edits[next(words)] = (old if old_mode[:3] == "100" else None, new if new_mode[:3] == "100" else None)
        else:
            (commit, *parents), edits = word.split(), {}
            author, committer = _signature(words), _signature(words)
            yield Commit(commit, parents, author, committer, next(words), edits)


def _signature(words: Iterator[str]) -> Signature:
    name, email, time = islice(words, 3)
    return Signature(Person(name, email), int(time or 0))
