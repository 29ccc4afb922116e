"""Edges that names alone show."""

from tests.systems.reading import Read, compose, deployment


def test_a_variable_with_a_secret_value_names_its_service():
    secret = "env: [{name: VITE_STOCK_BASE_URL, valueFrom: {secretKeyRef: {name: kept-elsewhere, key: url}}}]"
    assert Read({"k8s/a.yaml": deployment("web", secret) + deployment("stock-service")}).pairs == {
        ("web", "stock-service")
    }


def test_an_unset_variable_counts_unless_the_deployment_wires_the_service():
    code = {"web/a.py": "get(os.environ['STOCK_URL'])\nget(os.environ['MAIL_URL'])"}
    assert Read(compose("web", "stock", "mail") | code).pairs == {("web", "stock"), ("web", "mail")}
    wired = {"compose.override.yaml": "services: {web: {environment: {STOCK_URL: 'http://stock'}}}"}
    assert Read(compose("web", "stock", "mail") | code | wired).pairs == {("web", "stock")}


def test_a_constant_that_names_a_service_in_a_call():
    code = {"web/A.java": "class A { void f() { start(Service.MAIL); balancer.send(Service.STOCK, item); } }"}
    assert Read(compose("web", "stock", "mail") | code).pairs == {("web", "stock")}


def test_a_store_with_no_user_goes_to_its_namesake_or_to_its_clients():
    images = {"carts": "acme/carts", "carts-db": "mongo", "sessions": "redis", "archive": "mysql"}
    read = Read(compose("web", **images) | {"web/requirements.txt": "flask\nRedis==5.0"})
    assert read.pairs == {("carts", "carts-db"), ("web", "sessions")}
    assert read.edge("web", "sessions").evidence[0].text == "Redis"


def test_a_store_that_has_a_user_is_given_no_more():
    files = {"web/requirements.txt": "redis", "jobs/a.py": "connect('redis://sessions')"}
    assert Read(compose("web", "jobs", sessions="redis") | files).pairs == {("jobs", "sessions")}
