"""A damaged conversation is read as far as it goes, or refused with a message."""

import sqlite3
from contextlib import closing, suppress

from kb.base.errors import Unreadable
from kb.sources.chats.archives import zstd
from kb.sources.chats.project import Project
from kb.sources.chats.reading import LAYOUTS, find_chats, layout_of
from tests.fuzz.campaign import further_samples, fuzz
from tests.fuzz.chat_samples import write_chats
from tests.fuzz.mutations import mutated, mutated_bytes
from tests.fuzz.readers import read_chats
from tests.support.repos import Repo


def _damage(rng, path, data):
    if rng.random() < 0.1:
        path.write_bytes(mutated_bytes(rng, data))
    elif rng.random() < 0.05:
        path.write_bytes(mutated_bytes(rng, zstd.compress(data * rng.choice([1, 100]))))
    elif path.suffix == ".zst":
        path.write_bytes(zstd.compress(mutated(rng, path.stem, zstd.decompress(data))))
    elif data.startswith(b"SQLite"):
        _damage_a_cell(rng, path)
    else:
        path.write_bytes(mutated(rng, path.name, data))


def _damage_a_cell(rng, path):
    with closing(sqlite3.connect(path)) as database, database, suppress(sqlite3.IntegrityError):
        database.execute("PRAGMA synchronous = OFF")
        (table,) = rng.choice(database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall())
        rows = database.execute(f"SELECT rowid, * FROM {table}")
        names, cells = [column[0] for column in rows.description], rows.fetchall()
        if cells:
            row, place = rng.choice(cells), rng.choice([1, -1, -1, -1, -1])
            old = row[place] if isinstance(row[place], bytes) else str(row[place]).encode()
            new = mutated(rng, "", old)
            new = rng.choice([new, new.decode(errors="replace")] * 4 + [None, 7, 1.5])
            database.execute(f"UPDATE {table} SET {names[place]} = ? WHERE rowid = ?", (new, row[0]))


def test_damaged_conversations_of_every_layout_are_read_or_refused(home, tmp_path):
    project = tmp_path / "shop"
    paths = write_chats(home, project)
    assert {layout_of(path) for path in paths} == set(LAYOUTS)
    for files in further_samples("chats"):
        Repo(tmp_path / "more").write(files)
        paths += [tmp_path / "more" / name for name in files]

    def attempt(rng, keep):
        path = rng.choice(paths)
        data = path.read_bytes()
        try:
            _damage(rng, path, data)
            keep({path.name: path.read_bytes()})
            if rng.random() < 0.2:
                find_chats(Project((project,)))
            read_chats(path)
        finally:
            path.write_bytes(data)

    fuzz(50, attempt, tmp_path)


def test_a_log_of_any_layout_that_is_compressed_and_cut_off_is_reported(home, tmp_path):
    project = tmp_path / "shop"
    for path in (path for path in write_chats(home, project) if path.suffix in (".json", ".jsonl", ".txt")):
        path.write_bytes(zstd.compress(path.read_bytes()) + zstd.compress(b"\n" * 99)[:-3])
        with suppress(Unreadable):
            assert any("cut off" in problem.message for problem in read_chats(path)), path
    assert find_chats(Project((project,))).chats
