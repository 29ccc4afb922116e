"""What each stage of the enrichment is given, and gives back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kb.agents.agent import Agent, O
from kb.agents.outcome import Outcome
from kb.agents.runtime import Runtime
from kb.base.patterns import compile_patterns
from kb.base.privacy import Redactor
from kb.base.progress import Progress
from kb.base.text import clipped, printable
from kb.index.catalog import Catalog
from kb.index.codebase import Blob, CommittedCode
from kb.index.scope import Scope
from kb.pipeline.derived import Derived, keyed_entries
from kb.pipeline.graph.extraction import GRAPH_VERSION, read_graph
from kb.pipeline.passes import without_pending_removals
from kb.records.graph import Node
from kb.records.parsing import Record
from kb.records.types import LedgerEntry, Problem
from kb.sources.ownership import is_foreign
from kb.store.proposal import Proposal
from kb.store.snapshot import Snapshot

TOPIC = "enrich"
# Raise this whenever a stage may find something else.
ENRICH_VERSION = 1


@dataclass
class Harvest:
    """An earlier page whose key is in none of these is left as it is."""

    # The most useful first.
    wanted: list[Derived] = field(default_factory=list)
    # These still hold as they are, even if their removal had been proposed.
    standing: set[str] = field(default_factory=set)
    gone: set[str] = field(default_factory=set)


@dataclass
class Counts:
    # These two are None unless their stage ran.
    design_documents: int | None = None
    code_files: int | None = None
    # Those of the model's that were unquoted, unsupported or unsure.
    dropped_findings: int = 0


class Survey:
    """One commit of the code, and the knowledge with all that waits for review."""

    def __init__(self, proposal: Proposal, commit: str, runtime: Runtime | None, progress: Progress) -> None:
        self.store, self.reviewed = proposal.store, proposal.reviewed
        self.runtime, self.progress = runtime, progress
        self.all_files = self.store.objects.files(commit)
        excluded = compile_patterns(self.store.settings.exclude)
        usable = (path for path in self.all_files if printable(path) == path and not is_foreign(path))
        self.files = {path: self.all_files[path] for path in sorted(usable) if not excluded.match_file(path)}
        blobs = {path: Blob(self.store.objects, blob) for path, blob in self.files.items()}
        self.code = CommittedCode(self.store, blobs, GRAPH_VERSION, progress)
        self.counts = Counts()
        # How many inputs the model failed on, for each reason.
        self.failures = Counter[str]()
        self.lookup_failure: str | None = None
        self.notes: list[str] = []
        self._own = without_pending_removals(proposal)
        self._entries = keyed_entries(self._own, TOPIC)
        self._redactor = Redactor()

    @property
    def problems(self) -> list[Problem]:
        return sorted(self.code.problems.values(), key=lambda problem: problem.file)

    @property
    def model_works(self) -> bool:
        """Only then may a run take back what a model made."""
        return self.runtime is not None and not (self.runtime.usage.failed or self.runtime.usage.stopped)

    @cached_property
    def knowledge(self) -> Snapshot:
        return Catalog(self.store, Scope(pending=True)).snapshot if self.store.tip else self.reviewed

    @cached_property
    def nodes(self) -> list[Node]:
        """Read from the code, so that clones agree whether or not they have scanned."""
        found = read_graph(self.store, self.all_files, self.progress)
        self.code.problems |= {problem.file: problem for problem in found.unreadable}
        return [node for node in found.nodes if not self.knowledge.unit(node.id).dismissed]

    def entries(self, stage: str) -> dict[str, LedgerEntry]:
        """By key, dismissed ones too. A key's first word is its stage."""
        return {key: entry for key, entry in self._entries.items() if key.partition(" ")[0] == stage}

    def record(self, key: str) -> Record | None:
        return self._own.records.get(self._entries[key].id) if key in self._entries else None

    def cited(self, key: str) -> set[str]:
        return {source.path for source in record.header.sources} if (record := self.record(key)) else set()

    def rests_on_the_unreadable(self, key: str) -> bool:
        return not self.cited(key).isdisjoint(self.code.problems)

    def letters_for(self, agent: Agent[Any]) -> int:
        """How much to show the agent at once. It leaves a margin for the fence, and for text that is dense."""
        assert self.runtime
        return self.runtime.input_letters(agent) * 4 // 5

    def ask(self, agent: Agent[O], texts: Sequence[str], label: str) -> list[Outcome[O]]:
        assert self.runtime
        outcomes = self.runtime.run_all(agent, texts, self.progress, label)
        self.failures.update(outcome.fault for outcome in outcomes if outcome.fault)
        return outcomes

    def worded(self, text: str, letters: int) -> str:
        """Text from outside, made fit for a record."""
        return clipped(printable(self._redactor.redact(text)), letters)


def as_sources(paths: Iterable[str]) -> list[dict[str, Any]]:
    """Without blobs, which would change with every edit."""
    return [{"path": path} for path in sorted(set(paths))]
