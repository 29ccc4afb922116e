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


def test_a_name_before_a_port_is_a_host():
    code = {"web/a.go": 'package main\nvar hosts = forward{"stock", 8080}\nvar ttl = keep("mail", 3600)'}
    assert Read(compose("web", "stock", "mail") | code).pairs == {("web", "stock")}


def test_a_zuul_route_goes_to_its_namesake_unless_it_says_otherwise():
    routes = "zuul: {routes: {stock: /stock/**, mail: {path: /mail/**, serviceId: outbox}}}"
    read = Read(compose("edge", "stock", "mail", "outbox") | {"edge/application.yml": routes})
    assert read.pairs == {("edge", "stock"), ("edge", "outbox")}


def test_an_entry_script_gives_defaults():
    files = {"edge/docker-entrypoint.sh": "export API=${API:-stock:3030}\nwait-for mail:25"}
    assert Read(compose("edge", "stock", "mail") | files).pairs == {("edge", "stock")}


def test_a_stores_service_is_its_host():
    manifest = deployment("web", "env: [{name: MARIADB_SERVICE, value: shop-maria}, {name: DD_SERVICE, value: shop}]")
    assert Read({"k8s/a.yaml": manifest}).pairs == {("web", "shop-maria")}


def test_a_stub_belongs_to_the_mode_that_is_given_its_address():
    files = {
        "compose.yaml": "services: {api: {build: api, environment: {STOCK_ADDR: 'stock:50051'}},"
        " relay: {build: api}, stock: {build: stock}}",
        "api/a.go": "package main\nvar client = pb.NewStockClient(conn)",
        "stock/a.go": "package main\nfunc f() { pb.RegisterStockServer(s, x) }",
    }
    assert Read(files).pairs == {("api", "stock")}


def test_a_gateway_without_routes_leads_to_the_registered_services():
    files = compose("edge", "stock", "jobs") | {
        "edge/A.java": "@EnableZuulProxy class A {}",
        "stock/A.java": '@RestController class A { @GetMapping("/items") void all() {} }',
        "stock/application.properties": "spring.application.name=stock",
        "jobs/application.properties": "spring.application.name=jobs",
    }
    assert Read(files).pairs == {("edge", "stock")}
    assert Read(files | {"edge/application.properties": "zuul.routes.jobs=/jobs/**"}).pairs == {("edge", "jobs")}


def test_a_go_client_is_known_when_its_contract_ends_in_service():
    files = compose("api", "stock") | {
        "api/a.go": "package main\nvar client = pb.NewStockServiceClient(conn)",
        "stock/a.go": "package main\nfunc f() { pb.RegisterStockServiceServer(s, x) }",
    }
    assert Read(files).pairs == {("api", "stock")}
