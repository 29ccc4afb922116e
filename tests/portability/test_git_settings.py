"""The settings that git has on Windows and macOS."""

import pytest

from tests.portability.job import (
    CAFE,
    FILES,
    InProcess,
    awkward_repository,
    break_a_rule,
    scan_and_read,
    show_and_export,
)
from tests.support.samples import POSTGRES

SETTINGS = "[core]\nautocrlf = true\nignorecase = true\nquotepath = true\nprecomposeunicode = true\nsymlinks = false\n"


@pytest.fixture(autouse=True)
def settings(home):
    with (home / ".gitconfig").open("a", encoding="utf-8") as file:
        file.write(SETTINGS)


def test_the_main_job(tmp_path):
    user = InProcess(awkward_repository(tmp_path))
    scan_and_read(user)
    show_and_export(user)
    user.repo.commit({CAFE: FILES[CAFE].replace("\n", "\r\n")})
    assert user.repo.rescan() == {}
    break_a_rule(user)


def test_an_edit_in_a_checkout_with_crlf_is_kept_and_stored_with_lf(approved):
    file = approved.record(POSTGRES)["file"]
    assert "\r\n" in approved.knowledge.read(file)
    approved.kb("validate")
    approved.edit_record(POSTGRES, "title: Use PostgreSQL for orders", "title: Use Postgres")
    approved.replace(POSTGRES, "Accepted", "Deprecated")
    approved.settle()
    record = approved.record(POSTGRES)
    assert (record["title"], record["status"]) == ("Use Postgres", "deprecated")
    assert "i/crlf" not in approved.knowledge.git("ls-files", "--eol")
    assert approved.knowledge.git("status", "--porcelain") == ""
