"""Turns the symbol index into the rows of codegraph's tables."""

import hashlib
import json
import sqlite3
import time
from collections import defaultdict
from pathlib import Path, PurePosixPath

from kb.base.errors import KbError, Unreadable
from kb.base.progress import Progress
from kb.index.code.files import read_as_indexed
from kb.index.codegraph import schema
from kb.index.symbols import End, Symbol, SymbolIndex
from kb.index.terms import name_words
from kb.sources.code.grammars import language_of

AUTHOR_KEY, AUTHOR = "exported_by", "kb"
# Any other word that a language has for a class becomes `class`.
_NODE_KINDS = {"function", "method", "struct", "interface", "trait", "protocol", "enum", "module", "namespace", "union"}
_EDGE_KINDS = {"call": "calls", "import": "imports", "inherit": "extends"}


class Rows:
    """Fills an empty database."""

    def __init__(self, database: sqlite3.Connection, index: SymbolIndex, top: Path) -> None:
        self._database, self._index, self._top = database, index, top
        self._now = time.time_ns() // 1_000_000
        # Overloads share a name.
        self._definitions: dict[End, list[tuple[Symbol, str]]] = defaultdict(list)

    def write(self, progress: Progress) -> None:
        self._database.executescript(schema.TABLES)
        self._insert("schema_versions", version=schema.VERSION, applied_at=self._now)
        for key, value in (schema.METADATA | {AUTHOR_KEY: AUTHOR}).items():
            self._insert("project_metadata", key=key, value=value, updated_at=self._now)
        for path, blob in progress(self._index.files().items(), "Exporting code"):
            try:
                self._add_file(path, read_as_indexed(self._top, path, blob))
            except Unreadable as error:
                raise KbError(f"{path}: {error.message}.", "Nothing was written. Run it again.") from error
        self._add_edges()
        self._add_unresolved()
        self._database.commit()

    def _add_file(self, path: str, data: bytes) -> None:
        symbols = self._index.symbols_in(path)
        self._insert(
            "files",
            path=path,
            language=_language(path),
            content_hash=hashlib.sha256(data).hexdigest(),
            size=len(data),
            modified_at=(self._top / path).stat().st_mtime_ns // 1_000_000,
            indexed_at=self._now,
            node_count=len(symbols) + 1,
        )
        whole = Symbol(path, "", "file", 1, data.count(b"\n") + 1, "", "")
        self._add_node(whole, f"file:{path}", "file", PurePosixPath(path).name, path)
        ids = [self._add_symbol(symbol) for symbol in symbols]
        for symbol, node in zip(symbols, ids, strict=True):
            parent = self._node_at(End(path, symbol.name.rpartition(".")[0]), symbol.line)
            self._insert("edges", source=parent, target=node, kind="contains")

    def _add_symbol(self, symbol: Symbol) -> str:
        kind, name = symbol.kind if symbol.kind in _NODE_KINDS else "class", symbol.name.rpartition(".")[2]
        place = ascii([symbol.path, symbol.name, len(self._definitions[End(symbol.path, symbol.name)])])
        node = f"{kind}:{hashlib.blake2b(place.encode(), digest_size=16).hexdigest()}"
        self._add_node(symbol, node, kind, name, symbol.name.replace(".", "::"))
        for word in name_words(name).split():
            self._insert("name_segment_vocab", segment=word, name=name)
        return node

    def _add_node(self, symbol: Symbol, node: str, kind: str, name: str, qualified_name: str) -> None:
        self._definitions[End(symbol.path, symbol.name)].append((symbol, node))
        self._insert(
            "nodes",
            id=node,
            kind=kind,
            name=name,
            qualified_name=qualified_name,
            file_path=symbol.path,
            language=_language(symbol.path),
            start_line=symbol.line,
            end_line=symbol.end_line,
            signature=symbol.signature or None,
            docstring=symbol.docstring or None,
            updated_at=self._now,
        )

    def _add_edges(self) -> None:
        index = self._index
        for kind, edges in (("calls", index.calls()), ("imports", index.imports()), ("extends", index.inheritance())):
            for edge in edges:
                # With the name, codegraph's `sync` can find the target again after its file has changed.
                metadata = json.dumps({"refName": edge.target.name.rpartition(".")[2]}) if edge.target.name else None
                for line in edge.lines:
                    source, target = self._node_at(edge.source, line), self._node_at(edge.target)
                    self._insert("edges", source=source, target=target, kind=kind, line=line, col=0, metadata=metadata)

    def _add_unresolved(self) -> None:
        for reference in self._index.unresolved():
            self._insert(
                "unresolved_refs",
                from_node_id=self._node_at(reference.source, reference.line),
                reference_kind=_EDGE_KINDS[reference.kind],
                reference_name=reference.name,
                name_tail=reference.name.rpartition(".")[2],
                file_path=reference.source.path,
                language=_language(reference.source.path),
                line=reference.line,
                # Pending ones would be taken for an interrupted run.
                status="failed",
            )

    def _node_at(self, end: End, line: int = 0) -> str:
        """The definition around the line, or else the last. A name that has none stands for its file."""
        definitions = self._definitions.get(end) or self._definitions[End(end.path, "")]
        around = (node for symbol, node in definitions if symbol.line <= line <= symbol.end_line)
        return next(around, definitions[-1][1])

    def _insert(self, table: str, **row: object) -> None:
        columns, marks = ", ".join(row), ", ".join("?" * len(row))
        self._database.execute(f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({marks})", list(row.values()))


def _language(path: str) -> str | None:
    return "jsx" if path.endswith(".jsx") else language_of(path)
