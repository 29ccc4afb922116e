"""Reads the caches through, to find damage that a command would meet only by chance."""

import json
import os
import sqlite3
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tantivy

from kb.base.files import remove
from kb.base.locks import is_held, taking_turns

_FOLDERS = ("memos", "symbols", "vectors", "code", "chats", "exports", "worktrees", "lexical-*", "*words-[0-9]*")
_FILES = ("rules", "*.sqlite", "*.npy", "*.msgpack", "*.lock", "*.json")
# Each file of a tantivy segment ends in JSON with a checksum, the length of that, and a magic number.
_FOOTER_END = struct.Struct("<II")


class Damage(NamedTuple):
    path: Path
    reason: str


def damaged_caches(cache_dir: Path) -> Iterator[Damage]:
    if os.path.lexists(cache_dir) and not cache_dir.is_dir():
        yield Damage(cache_dir, "it is not a folder")
    for parent, folders, files in os.walk(cache_dir):
        folder = Path(parent)
        if "meta.json" in files or ".managed.json" in files:
            folders.clear()
            # One that is being written is not finished yet.
            if not is_held(folder.with_suffix(".lock")):
                yield from _judged(folder, _check_words)
            continue
        yield from (Damage(folder / name, "it is not a file") for name in folders if _is_among(name, _FILES))
        for path in (folder / name for name in files):
            if _is_among(path.name, _FOLDERS) and not path.suffix:
                yield Damage(path, "it is not a folder")
            elif check := {".sqlite": _check_database, ".npy": _check_table}.get(path.suffix):
                yield from _judged(path, check)


def discard(damage: Damage) -> None:
    lock = damage.path.with_suffix(".lock")
    with taking_turns(lock) if lock.is_file() else nullcontext():
        for ending in ("", "-wal", "-shm", "-journal"):
            remove(damage.path.with_name(damage.path.name + ending))


def _is_among(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def _judged(path: Path, check: Callable[[Path], None]) -> Iterator[Damage]:
    try:
        check(path)
    except (ValueError, KeyError, EOFError, struct.error, IsADirectoryError, sqlite3.DatabaseError) as error:
        # A busy database or a full disk says nothing about the file.
        code = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) and path.exists():
            yield Damage(path, " ".join(str(error).split())[:120].rstrip("."))


def _check_database(path: Path) -> None:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as database:
        if (verdict := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise ValueError(verdict)


def _check_table(path: Path) -> None:
    np.load(path, mmap_mode="r")


def _check_words(folder: Path) -> None:
    segments = _segments(folder)
    for file in folder.iterdir():
        if file.name.partition(".")[0] in segments:
            data = file.read_bytes()
            end = -_FOOTER_END.size
            start = end - _FOOTER_END.unpack(data[end:])[0]
            if zlib.crc32(data[:start]) != json.loads(data[start:end])["crc"]:
                raise ValueError(f"{file.name} fails its checksum")
    tantivy.Index.open(str(folder)).searcher()


def _segments(folder: Path) -> set[str]:
    """Those in use. The others' files are what an interrupted writer had begun."""
    meta = folder / "meta.json"
    listed = json.loads(meta.read_bytes())["segments"] if meta.exists() else []
    return {segment["segment_id"].replace("-", "") for segment in listed}
