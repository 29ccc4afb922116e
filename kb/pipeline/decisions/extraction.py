"""Finds the decisions in one commit of the code."""

from dataclasses import dataclass

from kb.base.patterns import compile_patterns
from kb.base.progress import Progress
from kb.base.text import printable
from kb.index.readings import Readings
from kb.records.types import Problem
from kb.sources import documents
from kb.sources.documents import FoundDecision, Remark
from kb.store.objects import Files
from kb.store.store import Store


@dataclass
class Extraction:
    files: Files
    documents: int
    decisions: list[FoundDecision]
    skipped: list[Problem]
    warnings: list[Problem]
    unreadable: list[Problem]


def extract(store: Store, files: Files, progress: Progress) -> Extraction:
    readings = Readings(store, files)
    candidates = [path for path in files if documents.is_document(path) or readings.is_included(path)]
    excluded = set(compile_patterns(store.settings.exclude).match_files(candidates if store.settings.exclude else ()))
    # A record names its source in YAML, which cannot hold such a name.
    misnamed = {path for path in candidates if not path.isprintable() and printable(path) != path} - excluded
    wanted = [path for path in candidates if path not in excluded and path not in misnamed]
    attempts = readings.read(wanted, progress, download=True)
    readable = {path: attempt.reading for path, attempt in attempts.items() if attempt.reading}
    findings = documents.settle(readable, _with_folders(files))
    skipped = [Problem(path, None, "kb.yaml excludes it") for path in excluded] + _problems(findings.skipped)
    unreadable = [Problem(path, attempt.line, attempt.error) for path, attempt in attempts.items() if attempt.error]
    unreadable += [Problem(printable(path), None, "its name is not plain UTF-8 text") for path in sorted(misnamed)]
    return Extraction(
        files,
        len(candidates),
        findings.decisions,
        sorted(skipped, key=lambda problem: problem.file),
        _problems(findings.warnings),
        unreadable,
    )


def _with_folders(files: Files) -> set[str]:
    paths = set(files)
    for folder in {path.rpartition("/")[0] for path in files}:
        while folder and f"{folder}/" not in paths:
            paths.add(f"{folder}/")
            folder = folder.rpartition("/")[0]
    return paths


def _problems(remarks: list[Remark]) -> list[Problem]:
    return [Problem(remark.path, remark.line, remark.message) for remark in remarks]
