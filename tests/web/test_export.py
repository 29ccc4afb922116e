"""A static site holds only what may be shared, and replaces only an earlier one."""

import shutil

import pytest

from kb.web.export import MANIFEST
from tests.generated import ROOT
from tests.support.shop import SHOP, WEB
from tests.web.browsing import serving
from tests.web.team import PRIVATE


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_nothing_private_and_no_path_of_this_machine_is_exported(team, exported, tmp_path_factory):
    with serving(team) as server:
        local = server.read("data/triage/audit.js") + server.read("data/health/state.js")
    assert all(words.encode() in local for words in PRIVATE)

    files = contents(exported(team))
    everything = b"\n".join([*files.values(), *map(str.encode, files)])
    for words in (*PRIVATE, "test@example.org", "triage", str(tmp_path_factory.getbasetemp()), str(ROOT)):
        assert words.encode() not in everything, words
    assert b"Use PostgreSQL for orders" in files["index.html"]
    assert b"<script>alert" not in files["index.html"] + files["all.html"]


def test_an_export_replaces_an_earlier_one_and_keeps_what_the_user_added(team, shop, exported, tmp_path):
    folder = shutil.copytree(exported(team), tmp_path / "site")
    (folder / "CNAME").write_text("decisions.example.org")
    shop.kb("ui", "--out", str(folder))
    assert contents(folder) == contents(exported(shop)) | {"CNAME": b"decisions.example.org"}


@pytest.mark.parametrize(
    "files",
    [
        {"index.html": "Mine."},
        {"index.html": "Mine.", MANIFEST: "all.html\n"},
        {"notes.txt": "Mine.", MANIFEST: "notes.txt\n"},
        {MANIFEST: "data/../../beside.html\n"},
        {MANIFEST: "data/linked/beside.html\n"},
    ],
)
def test_a_users_files_are_never_replaced_or_deleted(shop, tmp_path, files):
    folder, beside = tmp_path / "site", tmp_path / "beside.html"
    (folder / "data").mkdir(parents=True)
    (folder / "data" / "linked").symlink_to(tmp_path)
    beside.write_text("Mine.")
    for name, text in files.items():
        (folder / name).write_text(text)
    assert "folder" in shop.kb("ui", "--out", str(folder), status=2).err
    assert {path.name: path.read_text() for path in folder.iterdir() if path.is_file()} == files
    assert beside.exists()


def test_without_knowledge_nothing_is_written(repo):
    assert "kb scan" in repo.kb("ui", "--out", "site", status=2).err
    assert not (repo.path / "site").exists()


def test_flows_come_from_the_source_branch_whatever_is_checked_out(repo, tmp_path):
    repo.commit(SHOP)
    repo.settle()
    repo.kb("ui", "--out", str(tmp_path / "before"))
    repo.git("switch", "--create", "unannounced")
    for number in range(2):
        repo.commit({"web/app.py": WEB.replace("place_order", f"buy_rival{number}"), "rival.txt": str(number)})
    repo.write({"orders/storage.py": ""})
    assert "buy_rival" in repo.kb("flow", "POST /checkout").out
    repo.kb("ui", "--out", str(tmp_path / "after"))
    files = contents(tmp_path / "after")
    assert b"place_order" in files["data/map/flows.js"] and files == contents(tmp_path / "before")
    assert len(list(repo.path.glob(".git/kb/symbols/*.sqlite"))) == 1
