"""Whatever happens to a cache, the next reader gives the same answer, unaided."""

import itertools
import os
import random
import shutil

import pytest

from kb.base.files import remove
from tests.recovery.scenarios import record_chat
from tests.support.embedding_server import EmbeddingServer
from tests.support.samples import POSTGRES
from tests.support.shop import SHOP

# KB_TEST_EACH_CACHE=1 tries each damage on each kind of file, and not only one mix.
ONE_BY_ONE = bool(os.environ.get("KB_TEST_EACH_CACHE"))
READERS = (
    ("search", "refunds"),
    ("search", "--kind", "code", "save"),
    ("calls",),
    ("list", "--pending"),
    ("check", "--all"),
    ("chats search", "sessions"),
)


def overwrite_middle(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 16] = random.Random(0).randbytes(16)
    path.write_bytes(data)


DAMAGES = {
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    "garbage": lambda path: path.write_bytes(random.Random(0).randbytes(path.stat().st_size or 64)),
    "emptied": lambda path: path.write_bytes(b""),
    "missing": lambda path: path.unlink(),
    "a folder": lambda path: (path.unlink(), (path / "inner").mkdir(parents=True)),
}


@pytest.fixture
def cached(repo, monkeypatch):
    server = EmbeddingServer()
    monkeypatch.setenv("KB_EMBEDDING_URL", server.url)
    monkeypatch.setenv("KB_EMBEDDING_MODEL", "words")
    repo.commit(SHOP)
    repo.settle()
    repo.kb("rule", "add", repo.id(POSTGRES), "--forbid-import", "pymongo")
    record_chat(repo)
    repo.kb("ingest")
    yield repo
    server.stop()


def answers(repo):
    """Vectors come back only by `kb index`. Until then a search says that they are missing."""
    repo.kb("search", "refunds")
    repo.kb("index")
    repo.kb("ingest")
    return [repo.kb(*command.split(), "--json", *arguments).out for command, *arguments in READERS]


def plans(files, folder):
    """Each says what happens to which file."""
    shuffled = random.Random(0).sample(files, len(files))
    yield dict(zip(shuffled, itertools.cycle(DAMAGES)))
    kinds = {(file.relative_to(folder).parts[0], file.suffix): file for file in files}
    for damage in DAMAGES if ONE_BY_ONE else ():
        yield dict.fromkeys(files, damage)
        yield from ({file: damage} for file in kinds.values())


def test_no_damage_to_the_caches_changes_an_answer(cached, tmp_path):
    expected, folder = answers(cached), cached.path / ".git/kb"
    sound = shutil.copytree(folder, tmp_path / "sound")
    files = sorted(folder / path.relative_to(sound) for path in sound.rglob("*") if path.is_file())
    assert {".sqlite", ".npy", ".store", ".msgpack", ".lock"} <= {file.suffix for file in files}
    for plan in plans(files, folder):
        remove(folder)
        shutil.copytree(sound, folder)
        for file, damage in plan.items():
            DAMAGES[damage](file)
        assert answers(cached) == expected, plan


def test_the_doctor_finds_damage_that_no_reader_has_met(approved):
    expected, folder = approved.search("--lexical", "refunds"), approved.path / ".git/kb"
    approved.kb("calls")
    overwrite_middle(postings := next(folder.glob("lexical-*/*/*.idx")))
    DAMAGES["garbage"](symbols := next(folder.glob("symbols/*.sqlite")))
    (folder / "vectors").write_text("in the way")
    found = approved.json("doctor", status=1)["findings"]
    assert {one["message"].split(" is damaged")[0] for one in found} == {
        str(path) for path in (postings.parent, symbols, folder / "vectors")
    }
    assert len(approved.json("doctor", "--fix")["repaired"]) == 3
    assert approved.search("--lexical", "refunds") == expected
