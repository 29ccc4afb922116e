"""Tasks come in a workable order, stand alone, keep their ids, and never replace a person's."""

import pytest

from kb.base.errors import Unreadable
from kb.spec.task_block import read_tasks
from tests.spec.designs import ADRS, spec_json, write_spec
from tests.support.model_server import PROSE, ModelServer

DESIGN = """\
## Design

A shopper's refund enters at `POST /checkout`.

- What changes in `orders`? It adds a column to the `refunds` table.

## Constraints

- Never refund more than was paid.

## Acceptance criteria

- orders refuses a second refund.
"""


@pytest.fixture
def shop(shop):
    write_spec(shop, DESIGN)
    return shop


def tasks(repo, *options):
    return {task["id"]: task for task in spec_json(repo, "decompose", "refunds", *options)["tasks"]}


def edit(repo, old, new):
    repo.kb("approve", "--all")
    repo.knowledge.replace("specs/refunds.md", old, new)


def block(*lines):
    return "## Tasks\n\n```yaml\ntasks:\n" + "".join(f"  - {{{line}}}\n" for line in lines) + "```\n"


def test_tasks_are_read_in_dependency_order():
    found = read_tasks(block("id: a, title: A, depends_on: b", "id: b, title: B", "id: c, title: C, estimate: 3"))
    assert [task.id for task in found] == ["b", "a", "c"]
    assert read_tasks("## Tasks\n\nLater.\n\n## Notes\n\n```yaml\na: b\n```\n") is None


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (block("id: a, title: A", "id: a, title: B"), 6, "given twice, first on line 5"),
        (block("id: api, title: A", "id: b, title: B, depends_on: apy"), 6, "did you mean `api`"),
        (block("id: a, title: A, depends_on: b", "id: b, title: B, depends_on: a"), 5, "a -> b -> a"),
        (block("id: a, title: A", "id: b"), 6, "`title` is missing"),
        (block("id: a, title: A, depend_on: b"), 5, "did you mean `depends_on`"),
        (block("id: a, title: [A"), 5, "invalid YAML"),
        ("## Tasks\n\n```yaml\ntasks: []\n", 3, "never closed"),
    ],
)
def test_broken_tasks_are_named_with_their_line(text, line, words):
    with pytest.raises(Unreadable, match=words) as raised:
        read_tasks(text)
    assert raised.value.line == line


def test_contracts_and_schemas_come_first_and_each_task_stands_alone(shop):
    found = tasks(shop)
    assert {key: task["depends_on"] for key, task in found.items()} == {
        "contract-orders": [],
        "schema-orders": [],
        "build-orders": ["contract-orders", "schema-orders"],
        "build-web": ["build-orders"],
        "verify": ["build-web"],
    }
    orders = found["build-orders"]
    assert found["schema-orders"]["files"] == ["orders/schema.sql"]
    assert orders["files"] == ["orders/app.py", "orders/storage.py"]
    assert "create_order" in orders["signatures"][0]
    assert orders["call_paths"][0].startswith("web POST /checkout → checkout → place_order → orders POST /orders")
    assert orders["effects"][0].startswith("web calls orders")
    assert orders["decisions"] == [shop.id(list(ADRS)[1])]
    assert "orders refuses a second refund." in orders["acceptance"]
    assert any("pymongo" in text for text in orders["acceptance"])
    assert "adds a column" in orders["description"]
    assert "adds a column" not in found["build-web"]["description"]
    assert all("Never refund more" in task["description"] for task in found.values())

    refs = shop.refs()
    assert not spec_json(shop, "decompose", "refunds", "--out", str(shop.path / "tasks.yaml"))["stored"]
    assert shop.refs() == refs
    assert shop.read("tasks.yaml") in shop.kb("spec", "show", "refunds").out


def test_steps_become_tasks_whose_ids_outlive_a_rewording(shop):
    tasks(shop)
    steps = "## Steps\n\n1. Accept refunds in orders.\n2. Log each refund in `orders/storage.py`.\n\n## Constraints\n"
    edit(shop, "## Constraints\n", f"{steps}\n- Do not change web.")
    before = tasks(shop)
    assert "build-web" not in before
    assert before["build-orders"]["title"] == "Accept refunds in orders"
    (step,) = (task for task in before.values() if task["title"].startswith("Log"))
    assert (step["files"], step["depends_on"]) == (["orders/storage.py"], ["build-orders"])
    edit(shop, "2. Log each", "2. Log every")
    assert list(tasks(shop)) == list(before)


def test_a_persons_edit_survives_until_it_is_forced(shop):
    tasks(shop)
    edit(shop, "title: Change the schema of orders", "title: Add the amount")
    assert tasks(shop)["schema-orders"]["title"] == "Add the amount"
    assert tasks(shop, "--force")["schema-orders"]["title"] == "Change the schema of orders"


def test_what_a_model_names_is_checked(shop):
    def drafted(name, service, **more):
        empty = dict.fromkeys(("depends_on", "files", "new_files", "acceptance", "decisions"), ())
        return {"id": name, "title": name, "service": service, "description": "Do it.", **empty, **more}

    old, new = map(shop.id, ADRS)
    answer = [
        drafted("route", "orders", files=["app.py", "ghost.py"], decisions=[old, "made-up"], depends_on=["save"]),
        drafted("save", "orders", new_files=["orders/refunds.py", "../x.py"], depends_on=["route", "nothing"]),
        drafted("invoice", "billing"),
    ]
    with ModelServer(lambda agent, text: PROSE) as server:
        server.configure()
        refs = shop.refs()
        assert "nothing was changed" in shop.kb("spec", "decompose", "refunds", status=2).err
        assert "Estimate" in shop.kb("spec", "decompose", "refunds", "--dry-run").err
        assert shop.refs() == refs
        server.answer = lambda agent, text: {"tasks": answer}
        done = spec_json(shop, "decompose", "refunds")
        found = {task["id"]: task for task in done["tasks"]}
        assert list(found) == ["contract-orders", "schema-orders", "save", "route", "build-web", "verify"]
        assert (found["route"]["files"], found["route"]["decisions"]) == (["orders/app.py"], [new])
        assert "New file: orders/refunds.py" in found["save"]["description"]
        assert all(name in " ".join(done["notes"]) for name in ("ghost.py", old, "made-up", "../x.py", "billing"))
        assert tasks(shop) == tasks(shop, "--no-model") == found
