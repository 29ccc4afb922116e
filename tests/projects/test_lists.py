"""The lists of linked repositories, and the search across them."""

import json
import shutil
import subprocess

import pytest

from kb.store import addresses
from kb.store.mirrors import mirror_of
from kb.store.objects import Objects
from tests.support.agents import over_stdio
from tests.support.repos import Repo


def decision(number, title, status="Accepted"):
    return {
        f"docs/adr/{number:04}-choice.md": f"# {number}. {title}\n\n## Status\n\n{status}\n\n## Decision\n\n{title}.\n"
    }


KAFKA = decision(1, "Send events through Kafka")


def projects(repo, *arguments, status=0):
    return json.loads(repo.kb("projects", *arguments, "--json", status=status).out)


def found(repo, *arguments):
    hits = repo.json("search", "--all-projects", "--lexical", *arguments)["results"]
    return [(hit["repo"], hit["title"]) for hit in hits]


def test_namesakes_are_searched_as_one_from_outside_any_repository(forge, outside):
    assert "kb projects add" in outside.kb("search", "--all-projects", "events", status=2).err
    first = forge.publish("a/api", KAFKA)
    second = forge.publish("b/api", KAFKA | decision(2, "Poll a table", "Accepted\n\nSupersedes ADR-1"))
    assert projects(outside, "add", forge.url("a/api"))["name"] == "api"
    assert projects(outside, "add", str(second.path))["name"] == "b-api"
    assert projects(outside, "add", "git@git.example.org:a/api", "--offline")["stored_in"] is None

    kafka = "Send events through Kafka"
    assert sorted(found(outside, "kafka")) == [("api", kafka), ("b-api", "Poll a table"), ("b-api", kafka)]
    assert found(outside, "--current", "kafka") == [("api", kafka)]
    assert [outside.json("show", f"{name}:ADR-1")["current"] for name in ("api", "b-api")] == [True, False]
    code = first.git("rev-parse", "main")
    assert subprocess.run(["git", "cat-file", "-e", code], cwd=mirror_of(forge.url("a/api"))).returncode == 1

    second.edit_record("docs/adr/0002-choice.md", "grounding: stated", "grounding: model")
    assert found(outside, "poll") == []
    assert found(outside, "--grounding", "model", "poll") == [("b-api", "Poll a table")]

    projects(outside, "remove", "api")
    assert {repo for repo, _ in found(outside, "kafka")} == {"b-api"}
    assert [one["name"] for one in projects(outside, "list")["results"]] == ["b-api"]


def test_an_update_reads_only_what_changed_and_serves_the_rest(forge, monkeypatch):
    orders = forge.publish("orders", KAFKA)
    forge.publish("billing", decision(1, "Bill in cents"))
    hub = forge.hub(forge.url("orders"), forge.url("billing"))
    assert hub.kb("search", "--all-projects", "cents").err.count("never fetched") == 2
    assert projects(hub, "update")["fetched"] == ["orders", "billing"]

    orders.commit(decision(2, "Keep orders for ten years"))
    orders.settle()
    orders.kb("sync", "--push")
    assert found(hub, "years") == []
    read_in, read = set(), Objects.read
    with monkeypatch.context() as patch:
        patch.setattr(Objects, "read", lambda self, *args: read_in.add(self._repository.git_dir) or read(self, *args))
        assert projects(hub, "update")["records_read"] == {"orders": 2}
    assert read_in == {hub.path / ".git", mirror_of(forge.url("orders"))}

    commands, start = [], subprocess.Popen
    with monkeypatch.context() as patch:
        patch.setattr(
            subprocess, "Popen", lambda command, **more: commands.append(more["cwd"]) or start(command, **more)
        )
        assert found(hub, "years") == [("orders", "Keep orders for ten years")]
    assert set(commands) == {hub.path}

    shutil.rmtree(forge.bare("billing"))
    (problem,) = projects(hub, "update", "--strict", status=2)["problems"]
    assert problem["file"] == "linked repository billing"
    assert found(hub, "cents") == [("billing", "Bill in cents")]

    shutil.rmtree(mirror_of(forge.url("orders")) / "refs")
    assert "linked repository orders" in hub.kb("search", "--all-projects", "cents").err
    hub.kb("projects", "update")
    assert found(hub, "years")


def test_kb_yaml_alone_reaches_no_repository_on_this_machine(forge):
    private = Repo.create(forge.folder / "private")
    private.commit(KAFKA | {"Dockerfile": "FROM python\nCMD run\n"})
    private.settle()
    hub = forge.hub("private", f"path={private.path}", f"url={private.path.as_uri()}/.git")
    hub.kb("projects", "add", private.path.as_uri())
    hub.kb("projects", "update")
    hub.kb("scan")
    assert (hub.pending(), hub.json("graph")["nodes"]) == ({}, [])
    assert [bool(one["problem"]) for one in projects(hub, "list")["results"]] == [True, True, True, False]
    assert found(hub, "kafka")
    with over_stdio(hub.path) as agent:
        assert agent.ids("search_knowledge", query="kafka", all_projects=True) == []
        assert "may not name a path" in agent.error("read_record", id="path:ADR-1")

        hub.kb("projects", "add", "--team", "--name", "private", str(private.path))
        (hit,) = agent.ids("search_knowledge", query="kafka", all_projects=True)
        assert hit.startswith("private:")
        assert "Kafka" in agent.call("read_record", id=hit)["text"]
    assert [node["name"] for node in hub.json("graph")["nodes"]] == ["private"]


def test_a_teammate_gets_the_teams_links_with_sync(forge):
    orders, shop = forge.publish("orders", KAFKA), forge.publish("shop", decision(1, "Sell socks"))
    assert "was not added" in shop.kb("projects", "add", "--team", forge.url("typo"), status=2).err
    shop.kb("projects", "add", "--team", str(orders.path))
    assert shop.json("config", "linked") == {"linked": [forge.url("orders")]}
    shop.kb("sync", "--push")
    teammate = Repo(forge.bare("shop")).clone("teammate")
    teammate.kb("sync")
    assert found(teammate, "kafka") == [("orders", "Send events through Kafka")]
    shop.kb("projects", "remove", "--team", "orders")
    assert found(shop, "kafka") == []


@pytest.mark.parametrize(
    ("address", "is_remote"),
    [
        ("https://git.example.org:8443/a/api.git", True),
        ("ssh://git@git.example.org/~a/api", True),
        ("git://git.example.org/api", True),
        ("git@git.example.org:a/api.git", True),
        ("ext::true", False),
        ("fd::3", False),
        ("helper://git.example.org/api", False),
        ("--upload-pack=true", False),
        ("ssh://-oOption/api", False),
        ("git@git.example.org:-api", False),
        ("https://me:password@git.example.org/api", False),
        ("https://git.example.org/api\nmore", False),
        ("file:///srv/api.git", False),
        ("../api", False),
    ],
)
def test_only_ordinary_transports_count_as_remote(address, is_remote):
    assert addresses.is_remote(address) == is_remote


def test_adding_a_checkout_that_was_never_scanned_says_so(repo, outside):
    repo.commit({"README.md": "Shop\n"})
    assert "Run `kb scan` there" in outside.kb("projects", "add", str(repo.path)).err


def test_changing_the_teams_list_tells_what_setting_the_branch_up_met(repo, forge, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    repo.write({".knowledge/mine.txt": "Not kb's.\n"})
    warning = "is not kb's"
    assert repo.kb("projects", "add", "--team", "--offline", forge.url("api")).err.count(warning) == 1
    assert warning in repo.kb("projects", "remove", "--team", "nothing", status=2).err
    assert warning in repo.kb("projects", "remove", "--team", "api").err
