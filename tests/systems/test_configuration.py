import pytest

from tests.systems.reading import Read, compose

SPRING = "src/main/resources/application.yml"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("nginx.conf", "upstream pool { server stock:80; }\n# proxy_pass http://mail;\nproxy_pass http://pool;"),
        ("default.conf.template", "location / { proxy_pass http://${STOCK_HOST}:80/; }"),
        ("httpd.conf", "ProxyPass /stock http://stock:80/"),
        ("haproxy.cfg", "backend all\n  server one stock:80 check"),
        ("Caddyfile", ":80 {\n  reverse_proxy /stock/* stock:80\n}"),
        ("envoy.yaml", "clusters: [{name: mail, endpoint: {socket_address: {address: stock}}}]"),
        ("ocelot.json", '{"Routes": [{"DownstreamHostAndPorts": [{"Host": "stock", "Port": 80},]}]} // "http://mail"'),
        ("appsettings.json", '{"ReverseProxy": {"Clusters": {"mail": {"Address": "http://stock/"}}}}'),
        (SPRING, "swagger: {on: true}\nspring.cloud.gateway.routes: [{id: mail, uri: 'lb://STOCK'}]"),
        ("src/main/resources/application.properties", "#a.url=http://mail\nb.url=http://${OTHER:stock}:80"),
        ("config.toml", '[stock]\nhost = "stock"\n[job]\nname = "mail"'),
    ],
)
def test_a_route_or_an_address_in_configuration_is_an_edge(name, text):
    files = {f"edge/{name}": text, "edge/Dockerfile": "FROM alpine\nENV STOCK_HOST stock\n" if "${S" in text else ""}
    read = Read(compose("edge", stock="acme/stock", mail="acme/mail") | files)
    assert read.pairs == {("edge", "stock")}
    assert f"edge/{name}" in read.files("edge", "stock")
    assert not read.problems


@pytest.mark.parametrize(
    "value",
    [
        "postgres://user:pass@db:5432/shop",
        "jdbc:postgresql://db/shop",
        "Server=tcp:db,1433;Database=shop",
        "host=db dbname=shop",
        "user:pass@tcp(db:3306)/shop",
        "mongodb://db-0.db:1,db-1.db:1/shop",
    ],
)
def test_each_form_of_connection_string_names_its_host(value):
    read = Read(compose("web", db="postgres") | {"web/appsettings.json": f'{{"Main": "{value}"}}'})
    assert read.pairs == {("web", "db")}
    assert read.edge("web", "db").kind == "uses"


def test_the_deployment_overrides_a_default():
    read = Read(
        {
            "compose.yaml": """
                services:
                  web: {build: web, environment: {SPRING_DATA_REDIS_HOST: cache}}
                  cache: {image: redis}
            """,
            f"web/{SPRING}": "spring.data.redis.host: old-cache",
        }
    )
    assert read.pairs == {("web", "cache")}


def test_spring_services_need_no_deployment_and_are_found_by_their_local_port():
    read = Read(
        {
            f"a/{SPRING}": "spring.application.name: web\nstock.url: http://localhost:8082",
            f"b/{SPRING}": "spring.application.name: stock\nserver.port: 8082",
        }
    )
    assert read.pairs == {("web", "stock")}


@pytest.mark.parametrize("services", [compose("web", "stock", "settings"), {}], ids=["monorepo", "alone"])
def test_a_configuration_server_holds_the_settings_of_others(services):
    files = {
        "settings/shared/application.yml": "logging.level: INFO",
        "settings/shared/web.yml": "server.port: 1\nstock.url: http://stock",
        "settings/shared/stock.yml": "spring.data.mongodb.host: stock-db",
    }
    assert Read(services | files).pairs == {("web", "stock"), ("stock", "stock-db")}


def test_a_store_with_a_digit_in_its_name_is_known_by_its_scheme():
    read = Read(compose("edge") | {"edge/config.toml": 'graph = "neo4j+s://graph.acme.io"'})
    assert read.nodes["graph.acme.io"].technology == "neo4j"
    assert read.edge("edge", "graph.acme.io").kind == "uses"
