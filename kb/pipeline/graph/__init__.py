"""The pass that turns code and deployment files into the system's graph."""

from collections import Counter

from kb.pipeline.graph.extraction import GRAPH_VERSION, extract
from kb.pipeline.graph.reconcile import Reconciliation
from kb.pipeline.passes import Pass, Result, Task
from kb.records import layout


def _run(task: Task) -> Result:
    found = extract(task)
    reconciled = Reconciliation(task, found)
    counts = Counter[str](node.kind for node in found.nodes)
    counts.update("edge" for node in found.nodes for _ in node.edges)
    return Result(reconciled.changes, counts, [], found.warnings + reconciled.warnings, found.unreadable, found.marks)


GRAPH = Pass(layout.GRAPH, GRAPH_VERSION, _run)
