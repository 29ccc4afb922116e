from pathlib import Path

import pytest

from tests.systems.reading import Read, compose


def test_the_example_shop_has_its_services_and_edges():
    root = Path(__file__).parents[2] / "examples" / "shop"
    read = Read({path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()})
    assert read.pairs >= {("orders", "postgres"), ("orders", "rabbitmq"), ("mailer", "rabbitmq")}
    assert [read.nodes[name].folder for name in ("orders", "mailer")] == ["services/orders", "services/mailer"]
    assert [read.nodes[name].kind for name in ("postgres", "rabbitmq")] == ["datastore", "queue"]


def test_a_value_is_followed_from_the_code_through_nested_variables():
    read = Read(
        {
            "compose.yaml": """
                services:
                  web: {build: web, environment: [STOCK_ADDR]}
                  stock: {image: acme/stock}
            """,
            ".env": "STOCK_NAME=stock # the host\nSTOCK_ADDR=${STOCK_HOST:-${STOCK_NAME}}:${STOCK_PORT:-80}\n",
            "web/main.py": "import os\naddress = os.environ['STOCK_ADDR']\n",
        }
    )
    assert read.files("web", "stock") == ["web/main.py", "compose.yaml", ".env"]


def test_overrides_includes_extends_and_anchors_all_count():
    read = Read(
        {
            "compose.yaml": """
                include: [parts/stores.yml]
                x-common: &common {CACHE_URL: "redis://cache"}
                services:
                  web:
                    extends: {file: parts/base.yml, service: app}
                    environment: {<<: *common}
            """,
            "compose.override.yaml": "services: {web: {environment: {SEARCH: 'search:9200'}}}",
            "parts/base.yml": "services: {app: {image: acme/web, environment: {DB_HOST: db}}}",
            "parts/stores.yml": "services: {db: {image: mysql}, cache: {image: valkey}, search: {image: opensearch}}",
        }
    )
    assert read.pairs == {("web", "db"), ("web", "cache"), ("web", "search")}
    assert "app" not in read.nodes


def test_waiting_counts_for_a_store_but_not_for_a_service():
    read = Read(
        {
            "compose.yaml": """
                services:
                  web:
                    image: acme/web
                    depends_on: [stock, db]
                    command: ./wait-for-it.sh stock:80 -- serve --mail-host mail
                    environment: {CORS_ORIGIN: "http://stock", ROLE: stock}
                  stock: {image: acme/stock}
                  mail: {image: acme/mail}
                  db: {image: postgres}
            """
        }
    )
    assert read.pairs == {("web", "db"), ("web", "mail")}


def test_a_shared_env_file_gives_only_the_addresses_that_the_code_reads():
    read = Read(
        {
            "compose.yaml": """
                services:
                  web: {build: web, env_file: all.env}
                  stock: {image: acme/stock}
                  mail: {image: acme/mail}
            """,
            "all.env": "STOCK_URL=http://stock\nMAIL_URL=http://mail\n",
            "web/index.js": "// process.env.MAIL_URL\nfetch(process.env.STOCK_URL);\n",
        }
    )
    assert read.pairs == {("web", "stock")}


def test_traefik_reaches_the_services_that_carry_its_labels():
    read = Read(
        {
            "compose.yaml": """
                services:
                  edge: {image: "traefik:3"}
                  web: {image: acme/web, labels: ["traefik.http.routers.web.rule=PathPrefix(`/`)"]}
                  stock: {image: acme/stock}
            """
        }
    )
    assert read.pairs == {("edge", "web")}


@pytest.mark.parametrize(
    ("image", "technology"),
    [
        ("confluentinc/cp-kafka:7", "kafka"),
        ("mcr.microsoft.com/mssql/server:2022", "sqlserver"),
        ("redis/redis-stack-server", "redis"),
        ("acme/shop-mysql8", "mysql"),
        ("provectuslabs/kafka-ui", None),
        ("mongo-express", None),
        ("acme/fluentd-elasticsearch", None),
    ],
)
def test_a_store_is_told_from_a_tool_for_it(image, technology):
    assert Read(compose(thing=image)).nodes["thing"].technology == technology


def test_a_store_with_a_dockerfile_is_known_by_its_base():
    read = Read({**compose("ledger"), "ledger/Dockerfile": "FROM postgres:17\nCOPY init.sql /\n"})
    assert (read.nodes["ledger"].kind, read.nodes["ledger"].technology) == ("datastore", "postgresql")
