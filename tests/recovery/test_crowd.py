"""Eight real processes write at once."""

import os
import random

import pytest

from tests.recovery import scenarios
from tests.support.samples import CACHE, POSTGRES, QUEUE

ROUNDS = int(os.environ.get("KB_TEST_CROWDS", "1"))


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_each_of_eight_writers_has_its_effect(repo, seed):
    scenarios.start_code(repo)
    scenarios.start_knowledge(repo)
    scenarios.record_chat(repo)
    scenarios.leave_work_in_hand(repo)
    in_hand = [checkout.git("diff", "HEAD") for checkout in (repo, repo.knowledge)]
    commands = [
        "approve {cache}",
        "dismiss {queue} --reason Outdated",
        "new Logging -m JSON",
        "rule add {postgres} --forbid-import pymongo",
        "config exclude vendor/**",
        "scan",
        "ingest",
        "sync --push",
    ]
    random.Random(seed).shuffle(commands)
    writers = [repo.spawn(*command.format(**repo.ids).split()) for command in commands]
    errors = [writer.communicate()[1] for writer in writers]
    assert [writer.returncode for writer in writers] == [0] * 8, errors
    records = repo.records()
    assert {CACHE, "Logging"} <= records.keys()
    assert QUEUE not in records
    assert all(words in repo.record_text(POSTGRES) for words in ("pymongo", scenarios.COMMITTED_EDIT))
    assert "vendor/**" in repo.knowledge.read("kb.yaml")
    assert any("Redis" in change["title"] for change in repo.json("review")["changes"])
    assert [checkout.git("diff", "HEAD") for checkout in (repo, repo.knowledge)] == in_hand
    assert repo.git("fsck", "--no-dangling") == ""
    assert repo.json("doctor")["healthy"]
