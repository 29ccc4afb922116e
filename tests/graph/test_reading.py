"""The graph as readers get it, in one repository or across several."""

import pytest

from kb.base.redaction import redact
from kb.records.evidence import lines_with
from tests.support.repos import Repo
from tests.support.samples import CACHE, adr
from tests.support.shop import COMPOSE, EDGES, SHOP


def test_json_has_the_contracted_shape(shop):
    graph = shop.json("graph")
    assert {(node["name"], node["kind"]) for node in graph["nodes"]} == {
        ("web", "service"),
        ("orders", "service"),
        ("db", "datastore"),
    }
    assert all(edge["evidence"] for edge in graph["edges"])


def test_one_service_is_shown_in_full(shop):
    shown = shop.kb("graph", "orders").out
    for expected in ("uses db", "web calls it", "POST /orders", "pypi:psycopg", "compose.yaml:9"):
        assert expected in shown
    assert "Did you mean orders?" in shop.kb("graph", "ordres", status=2).err


def test_evidence_is_found_under_its_own_service(shop):
    setting = "      DATABASE_URL: postgresql://shop:hunter2@db/orders\n"
    shop.replace("compose.yaml", "      ORDERS_URL", f"{setting}      ORDERS_URL")
    shop.settle()
    edges = shop.json("graph", "db")["edges"]
    lines = {
        edge["from"]: item["line"] for edge in edges for item in edge["evidence"] if item["path"] == "compose.yaml"
    }
    assert lines["orders"] == 10


def test_tables_are_shown_by_kind(shop):
    assert shop.edges("--kind", "entity") == {("orders/refunds", "relates_to", "orders/orders")}


def test_a_name_cannot_become_markup_in_a_picture(shop):
    shop.knowledge.replace("graph/service/web.yaml", "edges:\n", "edges:\n  - {kind: calls, to: 'x\"] <b>'}\n")
    mermaid, dot = (shop.kb("graph", "--format", form).out for form in ("mermaid", "dot"))
    assert (
        '  n0[("db (postgresql)")]\n  n1["orders"]\n  n2["web"]\n  n3(["x#34;#93; #60;b#62;"])\n  n1 --> n0\n'
        in mermaid
    )
    assert 'n3 [label="x\\"] <b>", shape=ellipse];' in dot


def test_decisions_link_to_the_services_and_tables_that_they_name(shop):
    shop.commit({CACHE: adr("4. Keep refunds", "The orders service writes to `refunds`, and never to the web.")})
    shop.settle()
    assert (shop.record(CACHE)["services"], shop.record(CACHE)["entities"]) == (["orders"], ["orders/refunds"])
    assert shop.search("--service", "orders", "refunds") == [CACHE]
    assert "Keep refunds" in shop.kb("graph", "orders").out


class TestLinkedRepositories:
    @pytest.fixture
    def split(self, tmp_path):
        """The shop as one repository for each service, and one that deploys them and links them."""
        repos = {name: Repo.create(tmp_path / name) for name in ("web", "orders", "deploy")}
        for name in ("web", "orders"):
            repos[name].commit(
                {path.partition("/")[2]: text for path, text in SHOP.items() if path.startswith(f"{name}/")}
            )
        hub = repos["deploy"]
        hub.commit({"compose.yaml": COMPOSE.replace("build: ./", "image: shop/")})
        hub.kb("init")
        hub.kb("config", "linked", "git@example.org:shop/web.git", "orders")
        for name in ("web", "orders"):
            hub.kb("projects", "add", "--team", "--name", name, str(repos[name].path))
        return repos

    @pytest.mark.parametrize("with_own_branch", [(), ("orders",), ("web", "orders")])
    def test_a_split_system_gives_the_graph_of_its_monorepo(self, shop, split, with_own_branch):
        for name in (*with_own_branch, "deploy"):
            split[name].settle()

        def outline(repo):
            nodes = repo.json("graph")["nodes"]
            return repo.edges(), [
                (node["name"], node["kind"], node["endpoints"], node["dependencies"]) for node in nodes
            ]

        assert outline(split["deploy"]) == outline(shop)
        assert {node["name"]: node["repo"] for node in split["deploy"].json("graph")["nodes"]} == {
            "db": None,
            "orders": "orders",
            "web": "web",
        }

    def test_a_service_goes_by_the_name_that_it_is_deployed_under(self, split):
        split["web"].settle()
        split["web"].knowledge.replace("graph/service/app.yaml", "name: app", "name: storefront-package")
        split["deploy"].settle()
        assert [node["name"] for node in split["deploy"].json("graph")["nodes"]] == ["db", "orders", "web"]

    def test_a_clone_without_the_checkouts_says_so_and_removes_nothing(self, split):
        hub = split["deploy"]
        hub.settle()
        for name in ("web", "orders"):
            hub.git("config", "--unset", f"kb.{name}.place")
        assert "linked repository web: it is not checked out" in hub.kb("scan").err
        assert (hub.pending(), hub.edges()) == ({}, EDGES)

    def test_a_checkout_that_is_behind_the_last_scan_undoes_nothing(self, split):
        hub, orders = split["deploy"], split["orders"]
        orders.commit({"requirements.txt": "flask\nhttpx\n"})
        hub.settle()
        orders.git("reset", "--hard", "HEAD~")
        assert "linked repository orders: its checkout is behind" in hub.kb("scan").err
        assert hub.pending() == {}
        hub.kb("scan", "--force")
        assert hub.pending()

    def test_a_fact_that_needs_two_repositories_is_recorded_by_the_one_that_deploys(self, split):
        hub, orders = split["deploy"], split["orders"]
        hub.commit({"compose.yaml": (hub.path / "compose.yaml").read_text() + "  events:\n    image: apache/kafka\n"})
        orders.commit(
            {
                "requirements.txt": "flask\nkafka-python\n",
                "events.py": "from kafka import KafkaProducer\nproducer = KafkaProducer()\n"
                "producer.send('paid', b'')\n",
            }
        )
        orders.settle()
        hub.settle()
        assert [e["topics"] for e in hub.json("graph")["edges"] if e["kind"] == "publishes"] == [["paid"]]
        assert "kafka-python" not in (hub.knowledge.path / "graph/service/orders.yaml").read_text()

    def test_an_edge_deleted_in_its_own_repository_does_not_return_through_the_hub(self, split):
        hub, web = split["deploy"], split["web"]
        web.commit({"client.py": "import requests\nrequests.get('http://orders:8000/orders')\n"})
        web.settle()
        hub.settle()
        file = "graph/service/app.yaml"
        web.knowledge.commit({file: (web.knowledge.path / file).read_text().partition("edges:")[0]})
        assert [edge for edge in hub.json("graph")["edges"] if edge["from"] == "web"] == []

    def test_a_linked_repository_is_never_written_to(self, split):
        before = split["web"].refs()
        split["deploy"].settle()
        assert split["web"].refs() == before


@pytest.mark.parametrize(
    "line",
    [
        "DATABASE_URL: postgresql://shop:hunter2@db/orders",
        "url = 'amqp://guest:hun@ter2/hunter2@rabbit:5672'",
        "redis://:hunter2@cache",
        'Open("Server=db;Username=shop;Password=hunter2;")',
        'connect(host="db", password="a hunter2 b")',
        "{host: 'db', 'apiKey': 'hunter2'}",
        "shop:hunter2@tcp(db:3306)/orders",
        "jdbc:mysql://db/orders?user=shop&password=hunter2",
        "DB_PASSWORD=${DB_PASSWORD:-hunter2}",
        "https://hunter2hunter2hunter2@sentry.io/1",
        "redis-server --requirepass hunter2",
        'requests.get(url, auth=("admin", "hunter2"))',
        'getConnection("jdbc:mysql://db:3306/x", "root", "hunter2")',
        "curl -u admin:hunter2 http://orders:8000/orders",
        'get(url, headers={"Authorization": "Token hunter2", "Cookie": "session=hunter2"})',
        "curl -H 'Authorization: Token hunter2' http://orders",
        "https://chat.example/bot123456:hunter2/send",
        "https://chat.example/api/webhooks/1234/hunter2",
        "https://node.example/v3/hunter2abcdef0123456789",
        "https://jobs.example/run?code=hunter2&appid=hunter2",
        "clientSecretValue=hunter2",
        "https://hunter2@git.example",
        "AccountKey=hunter2==;EndpointSuffix=core.windows.net",
    ],
)
def test_credentials_are_redacted_and_the_line_can_still_be_found(line):
    assert "hunter2" not in redact(line)
    assert lines_with(redact(line), ["other", f"  {line} # here"]) == [2]


@pytest.mark.parametrize(
    "line",
    [
        "ORDERS_URL: http://orders:8000/v1",
        "AUTH_URL=http://auth:8080",
        "redis://keydb:6379",
        'getenv("CART_ADDR", "cart:7070")',
        "http://product-catalog-service:3550/order-confirmation-v2",
        "http://auth:9000/token",
    ],
)
def test_an_ordinary_address_is_left_alone(line):
    assert redact(line) == line
