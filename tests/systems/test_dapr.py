from tests.systems.reading import Read, compose


def component(name, kind, host="", scopes=()):
    return (
        f"apiVersion: dapr.io/v1alpha1\nkind: Component\nmetadata: {{name: {name}}}\n"
        f"spec:\n  type: {kind}\n  metadata: [{{name: host, value: '{host}'}}]\nscopes: {list(scopes)}\n---\n"
    )


SHOP = compose("orders", "mail", "web", bus="rabbitmq", cache="redis") | {
    "orders/a.py": "client.publish_event('events', 'placed', data)",
    "mail/A.cs": 'class A { const string PubSub = "events";\n[Topic(PubSub, "placed")] void On() {} }',
    "web/a.py": "print('events')",
}


def test_a_component_leads_those_that_name_it_to_its_broker():
    read = Read(SHOP | {"components/a.yaml": component("events", "pubsub.rabbitmq", "amqp://bus:5672")})
    assert {(edge.source, edge.kind, edge.target, edge.topics) for edge in read.graph.edges} == {
        ("orders", "publishes", "bus", ("placed",)),
        ("mail", "consumes", "bus", ("placed",)),
    }
    assert "components/a.yaml" in read.files("orders", "bus")


def test_scopes_say_who_uses_a_component_and_the_local_variant_yields():
    files = {
        "k8s/a.yaml": component("events", "pubsub.rabbitmq", scopes=["orders"]),
        "local/a.yaml": component("events", "pubsub.redis") + component("carts", "state.redis", scopes=["web"]),
    }
    assert Read(SHOP | files).pairs == {("orders", "bus"), ("web", "cache")}


def test_a_component_that_nothing_here_runs_is_an_outside_system():
    components = component("events", "pubsub.azure.servicebus") + component("tick", "bindings.cron", scopes=["web"])
    read = Read(SHOP | {"components/a.yaml": components})
    assert read.pairs == {("orders", "events"), ("mail", "events")}
    assert read.nodes["events"].kind == "external"


def test_calls_through_the_sidecar_reach_the_app():
    files = {
        "web/A.cs": 'class A { void F() { dapr.InvokeMethodAsync(HttpMethod.Get, "mail", "outbox"); } }',
        "edge/envoy.yaml": "virtual_hosts: [{routes: [{route: {prefix_rewrite: /v1.0/invoke/web/method/}}]}]",
    }
    assert Read(compose("edge", "web", "mail") | files).pairs == {("web", "mail"), ("edge", "web")}
