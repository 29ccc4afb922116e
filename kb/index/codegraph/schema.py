"""The tables that codegraph 1.6.1 expects, and what it must find in them to trust the database."""

VERSION = 11
METADATA = {"index_state": "complete", "indexed_with_version": "1.6.1", "indexed_with_extraction_version": "27"}

_SEARCHED = ("id", "name", "qualified_name", "docstring", "signature")
_COLUMNS = ", ".join(_SEARCHED)
_NEW, _OLD = (", ".join(f"{row}.{column}" for column in ("rowid", *_SEARCHED)) for row in ("new", "old"))
_LEARN = f"INSERT INTO nodes_fts (rowid, {_COLUMNS}) VALUES ({_NEW});"
_FORGET = f"INSERT INTO nodes_fts (nodes_fts, rowid, {_COLUMNS}) VALUES ('delete', {_OLD});"
_NODE = "TEXT NOT NULL REFERENCES nodes ON DELETE CASCADE"

# codegraph's own `sync` writes here too, so there are columns and triggers that kb has no use for.
TABLES = f"""
CREATE TABLE schema_versions (version INTEGER PRIMARY KEY, applied_at INTEGER, description TEXT);
CREATE TABLE project_metadata (key TEXT PRIMARY KEY, value TEXT, updated_at INTEGER);
CREATE TABLE files (
    path TEXT PRIMARY KEY, language TEXT, content_hash TEXT, size INTEGER, modified_at INTEGER, indexed_at INTEGER,
    node_count INTEGER, errors TEXT, generated INTEGER DEFAULT 0
);
CREATE TABLE synthesis_inputs (file_path TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE);

CREATE TABLE nodes (
    id TEXT PRIMARY KEY, kind TEXT, name TEXT, qualified_name TEXT, file_path TEXT, language TEXT,
    start_line INTEGER, end_line INTEGER, signature TEXT, docstring TEXT, updated_at INTEGER,
    start_column INTEGER DEFAULT 0, end_column INTEGER DEFAULT 0,
    visibility TEXT, decorators TEXT, type_parameters TEXT, return_type TEXT,
    is_exported INTEGER DEFAULT 0, is_async INTEGER DEFAULT 0, is_static INTEGER DEFAULT 0,
    is_abstract INTEGER DEFAULT 0
);
CREATE INDEX idx_nodes_name ON nodes (name);
CREATE INDEX idx_nodes_lower_name ON nodes (lower(name));
CREATE INDEX idx_nodes_qualified_name ON nodes (qualified_name);
CREATE INDEX idx_nodes_file_line ON nodes (file_path, start_line);
CREATE TABLE name_segment_vocab (segment TEXT, name TEXT, PRIMARY KEY (segment, name)) WITHOUT ROWID;

CREATE VIRTUAL TABLE nodes_fts USING fts5({_COLUMNS}, content=nodes);
CREATE TRIGGER nodes_ai AFTER INSERT ON nodes BEGIN {_LEARN} END;
CREATE TRIGGER nodes_ad AFTER DELETE ON nodes BEGIN {_FORGET} END;
CREATE TRIGGER nodes_au AFTER UPDATE ON nodes BEGIN {_FORGET} {_LEARN} END;

CREATE TABLE edges (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source {_NODE}, target {_NODE}, kind TEXT,
    line INTEGER, col INTEGER, metadata TEXT, provenance TEXT
);
CREATE UNIQUE INDEX idx_edges_identity ON edges (source, target, kind, ifnull(line, -1), ifnull(col, -1));
CREATE INDEX idx_edges_target_kind ON edges (target, kind);

CREATE TABLE unresolved_refs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, from_node_id {_NODE}, reference_kind TEXT, reference_name TEXT,
    name_tail TEXT DEFAULT '', file_path TEXT, language TEXT, line INTEGER, col INTEGER DEFAULT 0,
    candidates TEXT, status TEXT DEFAULT 'pending'
);
CREATE INDEX idx_unresolved_from_node ON unresolved_refs (from_node_id);
"""
