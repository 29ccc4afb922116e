"""A team's first day, from the scan to three clones that agree."""

from tests.support.repos import PROPOSAL
from tests.support.samples import MONGO, POSTGRES, QUEUE
from tests.team.forge import Forge


def test_scan_propose_review_squash_and_sync(repo, remote):
    early = remote.clone("early")
    repo.kb("init", "--review", "pull-request")
    repo.kb("scan")
    repo.kb("propose")
    assert repo.records() == {}
    # One colleague scans while the pull request is open, and the other has only a shallow clone.
    assert early.rescan() == repo.pending() == {MONGO: "new", POSTGRES: "new", QUEUE: "new"}
    shallow = remote.clone("shallow", "--depth=1")

    def review(checkout):
        checkout.replace(repo.record(QUEUE)["file"], "title: Send mail through a queue", "title: Queue all mail")
        checkout.commit({repo.record(MONGO)["file"]: None})

    forge = Forge(remote)
    forge.review(PROPOSAL, review)
    assert forge.merge(PROPOSAL, "squash")
    published = remote.refs()

    for clone in (repo, early, shallow):
        synced = clone.json("sync", "--push")
        assert {change["title"]: change["change"] for change in synced["received"]} == {
            "Keep orders in MongoDB": "dismissed",
            "Use PostgreSQL for orders": "new",
            "Queue all mail": "new",
        }
        assert synced["cleared"] == ([] if clone is shallow else [PROPOSAL])
        assert "proposal" not in clone.git("for-each-ref", "refs/heads", "refs/remotes")
        before = clone.refs()
        assert clone.rescan() == {}
        assert clone.refs() == before
        assert clone.git("rev-parse", "knowledge") == remote.git("rev-parse", "knowledge")
        assert set(clone.records()) == {POSTGRES, QUEUE}
        assert "title: Queue all mail" in clone.record_text(QUEUE)
        assert clone.git("status", "--porcelain") == clone.knowledge.git("status", "--porcelain") == ""
    assert remote.refs() == published
