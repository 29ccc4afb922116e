"""Writes the stores of Copilot and Cursor into a scratch home folder."""

import hashlib
import json
import re
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

from kb.sources.chats.project import Project
from kb.sources.chats.reading import find_chats, open_chats, read_turns

SESSION = "0c6f3d52-91ab-4e07-8d34-5a1e7b20c9f4"
MILLISECONDS = 1_772_442_000_000
BUILD = "Implement the plan as specified, it is attached for your reference. Do NOT edit the plan file itself."


def turns_in(path, problems=None):
    return [turn for chat in open_chats(path) for turn in read_turns(chat, [] if problems is None else problems)]


def said_in(path, problems=None):
    return [(turn.role, turn.text) for turn in turns_in(path, problems)]


def found_for(*folders):
    return find_chats(Project(folders))


def ids_found(*folders):
    found = found_for(*folders)
    assert found.problems == []
    return sorted(chat.id for chat in found.chats)


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def write_lines(path, records):
    return write(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def workspace(user_folder, folder):
    storage = user_folder / "workspaceStorage" / hashlib.md5(bytes(folder)).hexdigest()
    write(storage / "workspace.json", json.dumps({"folder": folder.as_uri()}))
    return storage


def request(text, *parts, **fields):
    """A part is prose, or an object."""
    return {
        "requestId": f"request_{uuid.uuid5(uuid.NAMESPACE_OID, text)}",
        "timestamp": MILLISECONDS,
        "message": {"text": text},
        "response": [{"value": part} if isinstance(part, str) else part for part in parts],
        **fields,
    }


def session(*requests, id=SESSION):
    return {"version": 3, "creationDate": MILLISECONDS, "sessionId": id, "requests": list(requests)}


def write_session(path, *requests, id=SESSION):
    """With the id after the requests, where the older files have it."""
    whole = {"version": 3, "responderUsername": "GitHub Copilot", "requests": list(requests)}
    whole |= {"sessionId": id, "creationDate": MILLISECONDS, "customTitle": "Caching"}
    return write(path, json.dumps(whole, indent=2, ensure_ascii=False))


def snapshot(*requests, id=SESSION):
    return {"kind": 0, "v": session(*requests, id=id)}


def push(path, *items, **cut):
    return {"kind": 2, "k": path, "v": list(items), **cut}


def event(type, agent=None, **data):
    return {"type": type, "data": data} | ({"agentId": agent} if agent else {})


def tool_events(name, arguments, result, **marks):
    call = f"call-{name}-{len(result)}"
    return [
        event("assistant.message", content="", toolRequests=[{"toolCallId": call, "name": name}]),
        event("tool.execution_start", toolCallId=call, toolName=name, arguments=arguments, **marks),
        event("tool.execution_complete", toolCallId=call, success=True, result={"content": result}),
    ]


def write_events(path, *events, cwd=None, id=SESSION):
    start = event("session.start", sessionId=id, **({"context": {"cwd": str(cwd)}} if cwd else {}))
    stamped = (
        {**one, "id": str(uuid.uuid5(uuid.NAMESPACE_OID, f"{place} {one}")), "timestamp": "2026-03-02T09:00:00Z"}
        for place, one in enumerate([start, *events])
    )
    return write_lines(path, stamped)


def cli_log(home, cwd, *events, id=SESSION):
    return write_events(home / ".copilot" / "session-state" / id / "events.jsonl", *events, cwd=cwd, id=id)


def line(role, *blocks):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"role": role, "message": {"content": content}}


def query(text):
    return line("user", f"<user_query>\n{text}\n</user_query>")


def use(tool, /, **input):
    return {"type": "tool_use", "name": tool, "input": input}


def transcripts_of(root, folder):
    return root / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(folder)).strip("-") / "agent-transcripts"


def transcript(home, folder, *lines, id=SESSION):
    return write_lines(transcripts_of(home / ".cursor", folder) / id / f"{id}.jsonl", lines)


def _fill(path, table, columns, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = OFF")
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
        for row in rows:
            database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    return path


def store_values(path, values, table="ItemTable"):
    rows = [(key, value if isinstance(value, bytes | None) else json.dumps(value)) for key, value in values.items()]
    return _fill(path, table, "key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB", rows)


def store_headers(path, *rows):
    return _fill(path, "composerHeaders", "composerId TEXT PRIMARY KEY, workspaceId TEXT, isSubagent INTEGER", rows)


def bubble(type, text="", **fields):
    return {"type": type, "text": text, **fields}


def tool_bubble(name, params, result):
    return bubble(2, toolFormerData={"name": name, "params": json.dumps(params), "result": json.dumps(result)})


def composer(path, *bubbles, id=SESSION, folder=None, **fields):
    headers = [{"bubbleId": f"b{place}", "type": one["type"]} for place, one in enumerate(bubbles)]
    data = {"composerId": id, "createdAt": MILLISECONDS, "fullConversationHeadersOnly": headers, **fields}
    if folder:
        data["workspaceIdentifier"] = {"uri": {"fsPath": str(folder), "scheme": "file"}}
    rows = {f"composerData:{id}": data} | {f"bubbleId:{id}:b{place}": one for place, one in enumerate(bubbles)}
    return store_values(path, rows, "cursorDiskKV")


def cli_store(home, folder, messages, live=None, id=SESSION):
    """`live` are the places of the messages that the root names. With none, there is no root."""
    path = Path(home, ".cursor", "chats", hashlib.md5(bytes(folder)).hexdigest(), id, "store.db")
    blobs = [json.dumps(message).encode() for message in messages]
    root = b"".join(b"\x0a\x20" + hashlib.sha256(blobs[place]).digest() for place in live or ()) + b"\x50\x01"
    record = {"agentId": id, "createdAt": MILLISECONDS, "latestRootBlobId": hashlib.sha256(root).hexdigest()}
    _fill(path, "meta", "key TEXT PRIMARY KEY, value TEXT", [("0", json.dumps(record).encode().hex())])
    rows = [(hashlib.sha256(blob).hexdigest(), blob) for blob in (*blobs, root)]
    return _fill(path, "blobs", "id TEXT PRIMARY KEY, data BLOB", rows)
