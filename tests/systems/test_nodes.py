"""One thing is one node, however many ways there are to deploy it."""

from tests.systems.reading import Read, compose, deployment

IMAGE = 'FROM python\nCMD ["python"]'


def test_flavours_of_an_image_are_one_service():
    files = {
        "compose.jvm.yaml": "services: {stock-jvm: {image: 'acme/stock:jvm'}, stock-worker: {image: 'acme/stock:jvm'}}",
        "compose.native.yaml": "services: {stock-native: {image: 'acme/stock:native-2'}}",
    }
    assert set(Read(files).nodes) == {"stock", "stock-worker"}


def test_an_image_that_is_built_here_is_known_under_another_name():
    files = {
        "compose.yaml": "services: {edge: {image: acme/shopgw, build: envoy}, tables: {build: schema}}",
        "envoy/Dockerfile": "FROM envoy",
        "schema/Dockerfile": "FROM postgres:16",
        "k8s/a.yaml": deployment("gateway", image="acme/shopgw") + deployment("shop-pg", image="postgres"),
    }
    assert set(Read(files).nodes) == {"edge", "tables"}


def test_a_service_that_can_also_run_alone_is_one():
    files = {"stock/Dockerfile": IMAGE, "stock/compose.yaml": "services: {app: {build: .}}"}
    assert set(Read(compose("stock") | files).nodes) == {"stock"}


def test_shells_old_files_and_unused_store_images_are_no_nodes():
    files = {
        "web/Dockerfile": IMAGE,
        "k8s/a.yaml": deployment("shell", "command: [/bin/sh, -c], args: [sleep infinity]"),
        "old-manifests/a.yaml": deployment("login"),
        "tools/db/Dockerfile": "FROM mysql\nEXPOSE 3306",
    }
    assert set(Read(compose("web") | files).nodes) == {"web"}


def test_the_only_deployment_may_be_a_sample():
    read = Read(
        {
            "examples/compose.yaml": "services: {web: {image: a/web, environment: {API: 'http://stock'}}, "
            "stock: {image: a/stock}}",
            "com.acme.web/Dockerfile": IMAGE,
            "com.acme.stock/Dockerfile": IMAGE,
        }
    )
    assert (read.pairs, read.nodes["stock"].folder) == ({("web", "stock")}, "com.acme.stock")


def test_a_chart_is_installed_under_each_of_its_aliases():
    files = {
        "shop/Chart.yaml": "name: shop\ndependencies: [{name: app, alias: web}, {name: app, alias: stock}]",
        "shop/values.yaml": "web: {api: 'http://stock'}",
        "shop/charts/app/Chart.yaml": "name: app",
        "shop/charts/app/templates/a.yaml": deployment(
            "{{ .Chart.Name }}", "env: [{name: API, value: '{{ .Values.api }}'}]"
        ),
    }
    read = Read(files)
    assert (set(read.nodes), read.pairs) == ({"web", "stock"}, {("web", "stock")})


def test_a_release_of_a_stores_chart_is_that_store():
    release = "kind: HelmRelease\nmetadata: {name: cache}\nspec: {chart: {spec: {chart: redis}}}"
    web = deployment("web", "env: [{name: CACHE, value: 'cache-master:6379'}]")
    read = Read({"k8s/a.yaml": web + release})
    assert (read.pairs, read.nodes["cache"].technology) == ({("web", "cache")}, "redis")


def test_a_helper_without_code_is_not_given_a_shared_file():
    files = {
        "compose.yaml": "services: {web: {build: web, volumes: ['./conf:/c']}, db: {image: mysql},"
        " certs: {image: a/certs, volumes: ['./conf:/c']}}",
        "conf/config.json": '{"store": {"addr": "db"}}',
        "web/a.py": 'connect(config["store"]["addr"])',
    }
    assert Read(files).pairs == {("web", "db")}


def test_skaffold_tells_the_folder_of_an_image():
    files = {
        "skaffold.yaml": "build: {artifacts: [{image: web, context: src/next-site}]}",
        "src/next-site/Dockerfile": IMAGE,
        "k8s/a.yaml": deployment("web"),
    }
    assert {name: node.folder for name, node in Read(files).nodes.items()} == {"web": "src/next-site"}


def test_an_image_that_only_wraps_a_jar_leads_to_its_program():
    files = {
        "compose.yaml": "services: {shop-core-stock: {build: {context: docker/stock, dockerfile: dockerfile}}}",
        "docker/stock/dockerfile": "FROM openjdk\nCMD java",
        "core/shop-stock/pom.xml": "<project/>",
        "core/shop-stock/src/main/docker/Dockerfile": "FROM openjdk\nCMD java",
    }
    assert [node.folder for node in Read(files).graph.nodes] == ["core/shop-stock"]


def test_add_ons_of_the_cluster_are_no_nodes():
    add_on = deployment("dns").replace("  name: dns", "  name: dns\n  namespace: kube-system")
    assert set(Read({"k8s/a.yaml": deployment("web") + add_on}).nodes) == {"web"}


def test_charts_that_are_values_for_one_base_are_services():
    files = {"charts/base/Chart.yaml": "name: base", "charts/base/templates/a.yaml": deployment("base")}
    for name in ("web", "stock"):
        files[f"charts/{name}/Chart.yaml"] = (
            f"name: {name}\ndependencies: [{{name: base, repository: 'file://../base'}}]"
        )
    assert set(Read(files).nodes) == {"web", "stock"}


def test_the_store_that_one_setting_leads_to_is_one_if_it_is_of_one_kind():
    def nodes(image):
        web = deployment("web", "env: [{name: DB_HOST, value: carts-store}]")
        files = {
            "compose.yaml": "services: {web: {image: a/web, environment: {DB_HOST: carts-db}},"
            " carts-db: {image: mongo}, logs-db: {image: mongo}}",
            "k8s/a.yaml": web + deployment("carts-store", image=image),
        }
        return set(Read(files).nodes)

    assert nodes("mongo") == {"web", "carts-db", "logs-db"}
    assert nodes("mysql") == {"web", "carts-db", "logs-db", "carts-store"}


def test_a_rendered_chart_adds_no_services():
    names = ("web", "stock", "mail")
    manifests = "".join(deployment(name) + deployment(f"shop-{name}") for name in names)
    files = compose(*names) | {f"{name}/Dockerfile": IMAGE for name in names} | {"k8s/a.yaml": manifests}
    assert set(Read(files).nodes) == set(names)
