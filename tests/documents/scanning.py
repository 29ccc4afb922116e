"""Runs the documents package over files given as text, the way a scan does."""

from textwrap import dedent

import msgspec

from kb.sources.documents import Reading, is_document, read_document, settle, sidecars


def encoded(content):
    return content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()


def scan(files, *, included=()):
    data = {path: encoded(content) for path, content in files.items()}
    readings = {}
    for path in data:
        if is_document(path) or path in included:
            companions = {name: data[name] for name in sidecars(path) if name in data}
            reading = read_document(path, data[path], companions, included=path in included)
            readings[path] = msgspec.msgpack.decode(msgspec.msgpack.encode(reading), type=Reading)
    folders = {path[: index + 1] for path in data for index, character in enumerate(path) if character == "/"}
    return settle(readings, {*data, *folders})


def only(content, path="docs/adr/0012-use-postgresql.md"):
    (decision,) = scan({path: content}).decisions
    return decision


def record(title="Use PostgreSQL", *, header="", status="Accepted", more=""):
    """A record in Nygard's layout."""
    return (
        f"# {title}\n\n{header}\n\n## Status\n\n{status}\n\n"
        "## Context\n\nRefunds need a transaction across two tables.\n\n"
        f"## Decision\n\nOrders move to PostgreSQL.\n\n{more}\n"
    )
