"""The graph's records in `list` and `status`."""

from tests.support.shop import COMPOSE, SHOP, WITH_CACHE


def test_a_node_whose_evidence_is_gone_is_stale_until_the_next_scan(repo):
    repo.commit(SHOP | {"compose.yaml": WITH_CACHE})
    repo.settle()
    assert repo.json("status")["stale"] == []
    repo.commit({"compose.yaml": COMPOSE})
    assert repo.json("status")["stale"] == ["datastore-cache"]
    assert [record["id"] for record in repo.json("list", "--stale")["results"]] == ["datastore-cache"]
    stores = repo.json("list", "--kind", "datastore")["results"]
    assert {record["title"]: record["stale"] for record in stores} == {"cache": True, "db": False}
    repo.settle()
    assert repo.json("status")["stale"] == []
