"""The files before and after a change as a scan would read them, and the graphs that they give."""

from functools import cached_property
from typing import NamedTuple

import pygit2

from kb.base.errors import Unreadable
from kb.check.change import Change
from kb.pipeline.graph.extraction import Extraction, read_graph
from kb.records.types import Problem
from kb.store.objects import Files, Objects
from kb.store.store import Store


class Side(NamedTuple):
    files: Files
    graph: Extraction


class Sides:
    def __init__(self, change: Change) -> None:
        self._change = change
        self.store = Store(change.repository)
        # What `files` lacks, because it cannot be read from the disk.
        self.left_out: list[Problem] = []

    @cached_property
    def files(self) -> Files:
        if self._change.mode in ("staged", "diff"):
            return self._change.files
        # Files that git does not have yet are held in memory.
        objects = self.store.objects = Objects(self.store.repository, dry=True)
        files = {path: blob for path, blob in self._change.files.items() if path not in self._change.after}
        for path, version in self._change.after.items():
            try:
                data = self._change.read(version)
            except Unreadable as error:
                self.left_out.append(Problem(path, None, error.message))
                continue
            blob = str(pygit2.hash(data))
            files[path] = blob if objects.has(blob) else objects.write(data)
        return files

    @cached_property
    def after(self) -> Side:
        return Side(self._change.files, self._graph(self.files))

    @cached_property
    def before(self) -> list[Side]:
        """One for each parent."""
        commits = filter(None, map(self.store.repository.commit_of, self._change.parents))
        return [Side(files, self._graph(files)) for files in map(self.store.objects.files, commits)]

    def _graph(self, files: Files) -> Extraction:
        return read_graph(self.store, files, self._change.progress)
