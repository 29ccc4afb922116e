"""Questions that need both the graph and the code: flow, path and impact."""

from tests.support.repos import Repo
from tests.support.samples import CACHE, QUEUE, adr
from tests.support.shop import ORDERS, SHOP, STORAGE, WEB


def outline(step):
    return [step["name"], *(name for inner in step["steps"] for name in outline(inner))]


CHECKOUT = [
    "POST /checkout",
    "checkout",
    "place_order",
    "calls orders",
    "POST /orders",
    "create_order",
    "save",
    "uses db",
]


def test_a_flow_goes_from_a_route_through_another_service_to_its_store(shop):
    assert outline(shop.json("flow", "POST", "/checkout")["flow"]) == CHECKOUT
    shop.write({"orders/storage.py": f"\n\n{STORAGE}"})
    assert "uses db  orders/storage.py:9" in shop.kb("flow", "/checkout").out
    assert "Did you mean POST /checkout?" in shop.kb("flow", "POST /chekout", status=2).err


def test_a_flow_shows_calls_that_lead_nowhere_only_on_request(shop):
    shop.write(
        {
            "orders/app.py": ORDERS.replace(
                "    return save()", "    log()\n    return save()\n\n\ndef log():\n    log()"
            )
        }
    )
    assert "log" not in outline(shop.json("flow", "/orders")["flow"])
    assert outline(shop.json("flow", "--all", "/orders")["flow"]).count("log") == 1


def test_a_flow_starts_in_a_handler_that_has_no_name(shop):
    server = """\
const app = require("express")();

function place() {
  return fetch(process.env.ORDERS_URL + "/orders");
}
function idle() {}

app.post("/buy", (request, reply) => {
  place();
});
app.get("/rest", (request, reply) => {
  idle();
});
"""
    shop.commit({"web/server.js": server})
    shop.settle()
    assert outline(shop.json("flow", "--all", "/buy")["flow"]) == ["POST /buy", "(top level)", "place", *CHECKOUT[3:]]


def test_a_store_that_no_call_leads_to_is_marked_as_not_traced(shop):
    shop.write({"orders/app.py": ORDERS.replace("return save()", "return pool.run()")})
    assert "uses db  orders  (the service does; not traced to this route)" in shop.kb("flow", "/orders").out


def test_a_flow_and_an_impact_span_linked_checkouts(tmp_path):
    hub, orders = Repo.create(tmp_path / "hub"), Repo.create(tmp_path / "orders")
    hub.commit({path: text for path, text in SHOP.items() if not path.startswith("orders/")})
    orders.commit({path.removeprefix("orders/"): text for path, text in SHOP.items() if path.startswith("orders/")})
    hub.kb("init")
    hub.kb("config", "linked", "orders")
    hub.kb("projects", "add", "--team", str(orders.path))
    hub.settle()
    assert outline(hub.json("flow", "/checkout")["flow"]) == CHECKOUT
    assert hub.json("callers", "save")["repo"] == "orders"
    assert {edge["repo"] for edge in hub.json("calls")["edges"]} == {None, "orders"}
    for target in ("save", "orders:storage.py"):
        assert [service["name"] for service in hub.json("impact", target)["services"]] == ["orders", "web"]


def test_the_way_between_two_nodes_or_two_functions(shop):
    assert [edge["to"] for edge in shop.json("path", "web", "db")["edges"]] == ["orders", "db"]
    assert shop.json("path", "db", "web")["found"] is False
    assert shop.kb("path", "checkout", "place_order").out == "checkout calls place_order  web/app.py:11\n"
    assert "Did you mean orders?" in shop.kb("path", "web", "ordrs", status=2).err


def test_a_way_passes_a_broker_only_to_the_consumers_of_its_topic(shop):
    def service(name, kind, topic):
        edge = f"{{kind: {kind}, to: bus, topics: [{topic}]}}"
        return f"id: service-{name}\nkind: service\nname: {name}\nedges: [{edge}]\n"

    roles = [("shop", "publishes", "sold"), ("mailer", "consumes", "sold"), ("audit", "consumes", "refunded")]
    shop.knowledge.commit({f"graph/service/{role[0]}.yaml": service(*role) for role in roles})
    assert [edge["kind"] for edge in shop.json("path", "shop", "mailer")["edges"]] == ["publishes", "consumes"]
    assert shop.json("path", "shop", "audit")["found"] is False


def test_impact_gives_callers_services_coupled_files_and_decisions(shop):
    for number in range(3):
        shop.commit({"orders/storage.py": f"{STORAGE}# {number}\n", "web/app.py": f"{WEB}# {number}\n"})
    shop.commit(
        {
            CACHE: adr("4. One place for SQL", "All SQL is in `orders/storage.py`."),
            QUEUE: adr("3. Never retry a write", "We never call `save()` twice."),
        }
    )
    shop.settle()
    for result in (shop.json("impact", "save"), Repo(shop.path / "orders").json("impact", "storage.py")):
        assert [caller["from"] for caller in result["callers"]] == [{"path": "orders/app.py", "name": "create_order"}]
        assert result["services"] == [
            {"name": "orders", "reason": "holds it"},
            {"name": "web", "reason": "calls orders"},
        ]
        assert result["coupled"] == [{"path": "web/app.py", "together": 4, "of": 4}]
        assert [decision["reason"] for decision in result["decisions"]] == ["applies to it", "names save"]
    assert "web/app.py (4 of 4 commits)" in shop.kb("impact", "orders/storage.py").out


def test_impact_needs_no_knowledge_branch(tmp_path):
    repo = Repo.create(tmp_path / "new")
    repo.write(SHOP)
    result = repo.kb("impact", "save")
    assert "create_order" in result.out
    assert "kb scan" in result.err


def test_impact_gives_a_decision_that_only_a_comment_names(shop):
    shop.commit({CACHE: adr("4. Count in cents", "Money is whole cents."), "orders/storage.py": f"# ADR-4\n{STORAGE}"})
    shop.settle()
    found = [(one["title"], one["reason"]) for one in shop.json("impact", "save")["decisions"]]
    assert found == [("Count in cents", "is named by a comment there")]


def test_a_comment_that_opens_a_body_is_no_part_of_the_signature(repo):
    repo.write({"pay.py": "def pay(cents):\n    # Rounded already.\n    # Twice.\n    return cents\n"})
    assert [one["signature"] for one in repo.json("callers", "pay")["symbols"]] == ["def pay(cents)"]
