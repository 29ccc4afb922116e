"""What counts as a new violation."""

import subprocess
import sys

import pytest

from tests.support.repos import Repo
from tests.support.ruled import DB
from tests.support.samples import MONGO, POSTGRES

BAD = "import pymongo\n"


@pytest.fixture(autouse=True)
def rule(ruled):
    ruled.forbid("import", "pymongo", "--hint", "Use orders.db.", "--except", "migrate_*.py", within="services/orders")


def test_a_violation_names_its_place_its_decision_its_reason_and_its_hint(ruled):
    ruled.stage({DB: f"import os\n{BAD}"})
    printed = ruled.kb("check", "--staged", status=1).out
    for part in (f"{DB}:2: import pymongo", "Use PostgreSQL for orders", "Refunds need a", "Use orders.db.", POSTGRES):
        assert part in printed


def test_a_clean_commit_passes_in_silence(ruled):
    ruled.stage({DB: "import os\n", "services/web/db.py": BAD, "services/orders/migrate_1.py": BAD})
    result = ruled.kb("check")
    assert (result.out, result.err) == ("", "")


def test_only_what_is_staged_is_judged(ruled):
    ruled.stage({DB: "import os\n"})
    ruled.write({DB: BAD})
    ruled.check("--staged", violations=[])
    ruled.stage({})
    ruled.write({DB: "import os\n"})
    ruled.check("--staged", violations=[f"{DB}:1"])


def test_an_old_violation_may_move_or_be_edited_but_not_multiply(ruled):
    ruled.commit({DB: BAD})
    ruled.stage({DB: "import os\n\nimport pymongo as mongo\n"})
    ruled.check(violations=[])
    ruled.stage({DB: f"from pymongo import errors\n{BAD}"})
    ruled.check(violations=[f"{DB}:1"])
    ruled.check("--all", violations=[f"{DB}:1", f"{DB}:2"])


def test_a_rename_is_new_only_if_it_enters_the_rule_s_paths(ruled):
    ruled.commit({DB: BAD, "scripts/old.py": f"{BAD}import sys\n"})
    ruled.git("mv", DB, "services/orders/störe é.py")
    ruled.check(violations=[])
    ruled.git("mv", "scripts/old.py", "services/orders/old.py")
    ruled.check(violations=["services/orders/old.py:1"])


def test_a_merge_answers_only_for_what_neither_side_had(ruled):
    ruled.git("switch", "--quiet", "--create", "side")
    ruled.commit({DB: BAD})
    ruled.git("switch", "--quiet", "main")
    ruled.commit({"other.txt": "x"})
    ruled.git("merge", "--no-commit", "side")
    ruled.check(violations=[])
    ruled.stage({DB: f"{BAD}import pymongo.errors\n"})
    ruled.check(violations=[f"{DB}:2"])


def test_a_branch_is_judged_from_where_it_left_its_base(ruled):
    ruled.commit({"services/orders/old.py": BAD})
    ruled.git("switch", "--quiet", "--create", "feature")
    ruled.commit({DB: BAD})
    ruled.git("switch", "--quiet", "main")
    ruled.commit({"services/orders/old.py": None})
    ruled.git("switch", "--quiet", "feature")
    ruled.check("--diff", "main", violations=[f"{DB}:1"])
    assert "is not a commit" in ruled.kb("check", "--diff", "mian", status=2).err


def test_the_first_commit_of_a_branch_is_judged(ruled):
    ruled.git("switch", "--quiet", "--orphan", "fresh")
    ruled.stage({DB: BAD})
    ruled.check(violations=[f"{DB}:1"])


def test_links_vendored_files_and_settings_for_diff_change_nothing(ruled):
    ruled.git("config", "diff.renames", "copies")
    ruled.git("config", "diff.relative", "true")
    (ruled.path / "services/orders/link.py").symlink_to("import pymongo")
    ruled.stage({"services/orders/vendor/x.py": BAD, DB: BAD})
    assert [one["path"] for one in Repo(ruled.path / "docs").json("check", status=1)["violations"]] == [DB]


@pytest.mark.parametrize(
    "saved", [b"\xef\xbb\xbf#\r\nimport pymongo\r\n", f"#\n{BAD}".encode("utf-16"), b"#\xe9\nimport pymongo"]
)
def test_a_file_is_read_however_it_was_saved(ruled, saved):
    ruled.stage({DB: saved})
    ruled.check(violations=[f"{DB}:2"])


def test_only_a_reviewed_accepted_and_current_decision_has_rules_in_force(ruled):
    ruled.stage({DB: BAD, "notes.txt": "mongo"})
    assert "not in force" in ruled.kb("rule", "add", ruled.id(MONGO), "--forbid-pattern", "mongo").err
    ruled.kb("new", "Try another store", "--status", "proposed", "--supersedes", "ADR-2")
    ruled.check(violations=[f"{DB}:1"])
    ruled.kb("new", "Go back", "--supersedes", "ADR-2")
    ruled.check(violations=[])
    assert [rule["in_force"] for rule in ruled.rules("list")["results"]] == [False, False]


def test_a_damaged_cache_is_made_again(ruled):
    ruled.stage({DB: BAD})
    ruled.check(violations=[f"{DB}:1"])
    cache = ruled.path / ".git/kb/rules"
    cache.write_bytes(cache.read_bytes().replace(b"pymongo", b"pymango"))
    ruled.check(violations=[f"{DB}:1"])


def test_an_ordinary_commit_loads_no_slow_library(ruled):
    for kind, target in (("dependency", "pymongo"), ("pattern", "MongoClient"), ("edge", "mongodb")):
        ruled.forbid(kind, target)
    ruled.commit({"requirements.txt": "flask\n"})
    ruled.stage({DB: "total = 1\n"})
    ruled.check(violations=[])
    command = [sys.executable, "-X", "importtime", "-m", "kb", "check", "--staged"]
    imports = subprocess.run(command, cwd=ruled.path, input="", capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("| ")[2].strip() for line in imports.splitlines()}
    assert "re2" in loaded
    assert not loaded & {"click", "pygit2", "yaml", "msgspec", "tree_sitter", "pathspec"}


def test_merging_the_knowledge_into_the_code_turns_no_rule_off(ruled):
    ruled.git("switch", "--quiet", "--create", "feature")
    ruled.git("merge", "--quiet", "--no-edit", "--allow-unrelated-histories", "knowledge")
    ruled.stage({DB: BAD})
    ruled.check(violations=[f"{DB}:1"])
    ruled.commit({})
    ruled.check("--diff", "main", violations=[f"{DB}:1"])
