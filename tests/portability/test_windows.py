"""What Windows does differently. Each test also holds elsewhere."""

import os
import threading
from pathlib import Path

from kb.index.symbols.workers import WORTH_SPREADING
from kb.store.addresses import identity_of
from tests.support.samples import POSTGRES


def test_a_file_url_and_a_path_name_the_same_repository(tmp_path):
    folder = tmp_path / "Zoë's shop"
    assert identity_of(folder.as_uri()) == identity_of(str(folder)) == str(folder.resolve())


def test_an_address_that_no_disk_could_hold_is_no_crash():
    assert identity_of("file:///a%00b").endswith("a\0b")


def test_paths_are_taken_as_the_system_writes_them(approved):
    approved.kb("rule", "add", "ADR-2", "--forbid-import", "redis", "--applies-to", "services/orders/**")
    file = Path("services", "orders", "db.py")
    for typed in (file, approved.path / file, f".{os.sep}{file}"):
        assert approved.json("why", str(typed))["results"][0]["sources"][0]["path"] == POSTGRES


def test_symbols_are_read_by_workers_that_are_spawned(repo):
    count = WORTH_SPREADING + 1
    repo.write({f"café/m{n}.py": "def a():\n    b()\n\n\ndef b():\n    pass\n" for n in range(count)})
    # Beside another thread, Linux spawns too.
    (beside := threading.Thread(target=(done := threading.Event()).wait)).start()
    try:
        edges = repo.json("calls")["edges"]
    finally:
        done.set()
        beside.join()
    assert {edge["to"]["path"] for edge in edges} == {f"café/m{n}.py" for n in range(count)}
