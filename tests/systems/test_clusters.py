from tests.systems.reading import Read, compose, deployment, service

CHART = {
    "chart/Chart.yaml": "name: shop\ndependencies:\n  - name: redis\n",
    "chart/values.yaml": """
        services:
          web:
            env:
              STOCK_URL: http://shop-stock:80
          stock:
            cache: true
    """,
    "chart/templates/_helpers.tpl": """
        {{/* A name. */}}
        {{- define "shop.name" -}}
        {{ printf "%s-%s" .root.Release.Name .name | trunc 63 | trimSuffix "-" }}
        {{- end }}
    """,
    "chart/templates/all.yaml": """
        {{- range $name, $service := .Values.services }}
        ---
        kind: Deployment
        metadata:
          name: {{ include "shop.name" (dict "root" $ "name" $name) }}
        spec:
          template:
            spec:
              containers:
                - image: acme/{{ $name }}:{{ $service.tag | default "1" }}
                  env:
                    {{- range $key, $value := $service.env }}
                    - name: {{ $key }}
                      value: {{ $value | quote }}
                    {{- end }}
                    {{- if $service.database }}
                    - {name: DB_URL, value: "postgres://unused"}
                    {{- else if $service.cache }}
                    - name: CACHE_HOST
                      value: {{ $.Release.Name }}-redis-master
                    {{- end }}
        {{- end }}
    """,
}


def test_a_config_map_and_a_service_lead_to_the_workload():
    reference = "env: [{name: STOCK, valueFrom: {configMapKeyRef: {name: hosts, key: stock}}}]"
    read = Read(
        {
            "k8s/web.yaml": deployment("web", reference),
            "k8s/stock.yaml": deployment("stock-v1") + deployment("stock-v2-trial") + service("inventory", "stock-v1"),
            "k8s/hosts.yaml": """
                kind: ConfigMap
                metadata: {name: hosts}
                data: {stock: "inventory.shop.svc.cluster.local:80", other: "http://unused"}
            """,
        }
    )
    assert set(read.nodes) == {"web", "stock"}
    assert read.files("web", "stock") == ["k8s/web.yaml", "k8s/hosts.yaml"]
    assert "inventory" in read.nodes["stock"].aliases


def test_kustomize_generators_and_patches_add_addresses():
    read = Read(
        {
            "base/all.yaml": deployment("web", "envFrom: [{configMapRef: {name: web}}]")
            + deployment("db", image="postgres")
            + deployment("stock"),
            "overlays/live/web.env": "DB_HOST=db\n",
            "overlays/live/kustomization.yaml": """
                configMapGenerator: [{name: web, envs: [web.env]}]
                patches:
                  - target: {kind: Deployment, name: web}
                    patch: |-
                      - op: add
                        path: /spec/template/spec/containers/0/env/-
                        value: {name: STOCK_URL, value: "http://stock"}
            """,
        }
    )
    assert read.pairs == {("web", "db"), ("web", "stock")}


def test_an_ingress_is_a_gateway_only_if_it_chooses_among_services():
    def ingress(name, *backends):
        paths = ", ".join(f"{{backend: {{service: {{name: {backend}}}}}}}" for backend in backends)
        rule = f"{{host: {name}.acme.io, http: {{paths: [{paths}]}}}}"
        return f"kind: Ingress\nmetadata: {{name: {name}}}\nspec: {{rules: [{rule}]}}"

    apps = {"apps.yaml": deployment("web") + deployment("stock")}
    read = Read({**apps, "a.yaml": ingress("edge", "web", "stock"), "b.yaml": ingress("shop", "web")})
    assert read.pairs == {("edge", "web"), ("edge", "stock")}
    assert read.nodes["web"].aliases == ("shop.acme.io",)


def test_an_external_name_leads_out_of_the_cluster():
    outside = "kind: Service\nmetadata: {name: db}\nspec: {externalName: db.acme.io}\n"
    read = Read({"all.yaml": deployment("web", "env: [{name: DB, value: 'postgres://db/shop'}]") + outside})
    assert read.pairs == {("web", "db.acme.io")}


def test_one_store_under_two_names_is_one_node():
    read = Read({**compose(db="postgres:17"), "k8s.yaml": deployment("main-store", image="postgres:16")})
    assert [(node.name, node.aliases) for node in read.graph.nodes] == [("db", ("main-store",))]


def test_a_chart_is_filled_in_with_its_values():
    read = Read(CHART)
    assert read.pairs == {("web", "stock"), ("stock", "redis")}
    assert read.files("web", "stock") == ["chart/values.yaml", "chart/templates/all.yaml"]
    assert not read.problems


def test_an_aspire_host_gives_projects_stores_and_references():
    read = Read(
        {
            "Host/Program.cs": """
                var builder = DistributedApplication.CreateBuilder(args);
                var server = builder.AddPostgres("pg");
                var database = server.AddDatabase("stockdb");
                var stock = builder.AddProject<Projects.Stock_Api>("stock")
                    .WithReference(database);
                builder.AddProject<Projects.Site>("site")
                    // .WithReference(database)
                    .WithReference(stock);
            """,
            "Stock.Api/Stock.Api.csproj": "<Project/>",
            "Site/Site.csproj": "<Project/>",
        }
    )
    assert read.pairs == {("stock", "pg"), ("site", "stock")}
    assert read.nodes["stock"].folder == "Stock.Api"
