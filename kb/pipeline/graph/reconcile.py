"""Compares the graph as it is read now with the ledger, edge by edge, and works out what to propose."""

from typing import Any

import msgspec

from kb.base.yaml_writing import as_read, write_mapping
from kb.pipeline.graph.extraction import Extraction
from kb.pipeline.graph.identity import assign_ids, sketch_of
from kb.pipeline.passes import Task, changes_for, without_pending_removals
from kb.records.evidence import lines_like
from kb.records.fields import deleted_items, hashes_of, is_edited
from kb.records.graph import Evidence, Node
from kb.records.items import EVIDENCE, evidence_in, flatten, gather, is_item
from kb.records.layout import Placer
from kb.records.parsing import write_yaml
from kb.records.types import LedgerEntry, Origin, Problem
from kb.store.judgement import is_as_extracted, shows_judgement
from kb.store.snapshot import Unit


class Reconciliation:
    def __init__(self, task: Task, found: Extraction) -> None:
        self.warnings: list[Problem] = []
        self._task, self._found, self._shelf = task, found, task.proposal.reviewed.shelf
        self._state = without_pending_removals(task.proposal)
        self._placer = Placer(self._state.files)
        self._doubtful = {node.name for node in self._state.nodes.values() if self._in_doubt(_grounds(node))}
        self._entries = {
            key: entry for key, entry in self._state.entries.items() if entry.producer == task.proposal.topic
        }
        assign_ids(found.nodes, self._entries)
        reviewed = task.proposal.reviewed.entries
        self._new_names = {reviewed[n.id].title: n.name for n in found.nodes if n.id in reviewed}
        wanted = {node.id: self._unit_for(node) for node in task.progress(found.nodes, "Writing the graph")}
        wanted |= {key: self._once_gone(entry) for key, entry in self._entries.items() if key not in wanted}
        self.changes = changes_for(task.proposal, wanted)

    def _unit_for(self, node: Node) -> Unit:
        unit, entry = self._state.unit(node.id), self._entries.get(node.id)
        known = self._state.nodes.get(node.id)
        is_out_of_reach = known is not None and (known.repo, None) in self._found.unknown
        # A part whose definition cannot be read just now is still called, and so looks like an outside system.
        only_seems_foreign = known is None and node.kind == "external" and node.name in self._doubtful
        if node.id in self._state.broken or is_out_of_reach or only_seems_foreign:
            return unit
        if unit.absent or (unit.dismissed and node.id in self._task.restore):
            values = _values(node)
            record = self._shelf.file(self._placer.node_path(node.kind, node.id), write_mapping(values).encode())
            return Unit(record, self._with_entry(unit, node, hashes_of(flatten(values))).entry)
        if entry is None:
            return unit
        if unit.dismissed:
            return unit if entry.title == node.name else self._with_entry(unit, node, entry.fields, entry.dismissed)
        reviewed = self._task.proposal.reviewed.unit(node.id)
        reviewed_entry = self._task.proposal.reviewed.entries.get(node.id)
        if unit != reviewed and reviewed.record and reviewed_entry and not shows_judgement(self._shelf, reviewed, unit):
            # What is pending is only kb's own work, so starting again drops whatever has lost its cause.
            unit, entry = reviewed, reviewed_entry
        return self._updated(unit, entry, node)

    def _updated(self, unit: Unit, entry: LedgerEntry, node: Node) -> Unit:
        assert unit.record
        page, new = self._shelf.page(unit.record), flatten(_values(node))
        new_hashes, fields, hashes = hashes_of(new), dict(page.fields), dict(entry.fields)
        for name in deleted_items(page, entry.fields):
            # A false edge is no truer because its target has another name.
            start, _, target = name.partition(" ")
            if (renamed := f"{start} {self._new_names.get(target, target)}") in new and renamed not in fields:
                hashes.setdefault(renamed, new_hashes[renamed])
        extracted = dict(hashes)
        for name in dict.fromkeys([*page.fields, *extracted, *new]):
            stored, edited = page.fields.get(name), is_edited(page, name, extracted)
            if new_hashes.get(name) == extracted.get(name):
                # The fact stands. Its evidence is replaced only when none of it is left.
                if not edited and new.get(name) and self._is_unsupported(name, stored, new[name]):
                    fields[name] = new[name]
            elif not edited and not self._may_only_seem_changed(name, stored, node):
                fields[name], hashes[name] = new.get(name), new_hashes.get(name, "")
            elif edited and not is_item(name):
                # An edge that a person deleted or added keeps its hash, or its lack of one, and so stays theirs.
                hashes[name] = new_hashes.get(name, "")
                self.warnings.append(Problem(unit.record.path, None, f"the code changed `{name}`, but the edit stands"))
        hashes = {name: digest for name, digest in hashes.items() if digest}
        if fields == page.fields and hashes == entry.fields:
            return unit
        if list(filter(is_item, page.fields)) == sorted(filter(is_item, page.fields)):
            fields = dict(sorted(fields.items()))
        values = gather(fields)
        for key in page.values | values:
            page = page.with_value(key, values.get(key), Node.__struct_fields__)
        record = self._shelf.file(unit.record.path, page.render())
        return Unit(record, unit.entry if hashes == entry.fields else self._with_entry(unit, node, hashes).entry)

    def _once_gone(self, entry: LedgerEntry) -> Unit:
        unit, node = self._state.unit(entry.id), self._state.nodes.get(entry.id)
        if node is None or entry.kept or entry.id in self._state.broken:
            return unit
        evidence = [*_grounds(node), *(item for edge in node.edges for item in edge.evidence)]
        return unit if self._in_doubt(evidence) or not is_as_extracted(self._shelf, unit) else Unit()

    def _is_unsupported(self, name: str, stored: Any, new: Any) -> bool:
        held, current = evidence_in(name, stored), evidence_in(name, new)
        still_there = any(
            (one.get("repo"), one["path"]) == (other.get("repo"), other["path"])
            and (not one.get("text") or lines_like(one["text"], [other.get("text", "")]))
            for one in held
            for other in current
        )
        return bool(current) and not still_there and not self._in_doubt(_typed(held))

    def _may_only_seem_changed(self, name: str, stored: Any, node: Node) -> bool:
        """Whether a file that could not be read may be all that is behind the difference."""
        if stored is None and name.startswith("leads/"):
            # A service whose code cannot be read looks like one that is in another repository.
            return any(one.kind == "service" and one.name in self._doubtful for one in self._state.nodes.values())
        if stored is None or not self._found.unknown:
            return False
        if is_item(name):
            return self._in_doubt(_typed(stored.get(EVIDENCE) or ())) or stored.get("to") in self._doubtful
        known = self._state.nodes[node.id]
        # A list of dependencies or columns has no evidence of its own, so any file in the node's folder may count.
        folder = "" if known.folder in (None, ".") else f"{known.folder}/"
        near = any(repo == known.repo and (path or folder).startswith(folder) for repo, path in self._found.unknown)
        shrinks = isinstance(stored, list) and not set(stored) <= set(getattr(node, name, ()))
        return known.name in self._doubtful or (shrinks and near)

    def _in_doubt(self, evidence: list[Evidence]) -> bool:
        return any(map(self._found.cannot_judge, evidence))

    def _with_entry(self, unit: Unit, node: Node, hashes: dict[str, str], dismissed: str | None = None) -> Unit:
        origin = Origin(path=node.evidence[0].path if node.evidence else node.folder or ".")
        topic = self._task.proposal.topic
        entry = LedgerEntry(
            id=node.id,
            kind=node.kind,
            title=node.name,
            producer=topic,
            source=origin,
            sketch=sketch_of(node),
            fields=dict(sorted(hashes.items())),
            dismissed=dismissed,
        )
        path = unit.entry.path if unit.entry else self._placer.entry_path(node.id)
        return Unit(unit.record, self._shelf.file(path, write_yaml(entry)))


def _grounds(node: Node) -> list[Evidence]:
    return [*node.evidence, Evidence(repo=node.repo, path=node.folder or "")]


def _values(node: Node) -> dict[str, Any]:
    values: dict[str, Any] = as_read(msgspec.to_builtins(node))
    return values


def _typed(evidence: Any) -> list[Evidence]:
    return [Evidence(repo=item.get("repo"), path=item["path"]) for item in evidence]
