"""A hub reads only knowledge branches, each from a repository that scanned itself alone."""

import json

from tests.support.repos import Repo
from tests.workflows.runners import REQUIREMENT, Runner

IMAGE = {"Dockerfile": "FROM python:3.12\nCMD python main.py\n"}
SERVICES = {
    "storefront": {
        "requirements.txt": "requests\ngrpcio\n",
        "main.py": """\
import os, grpc, requests
import stock_pb2_grpc
ORDERS_URL = os.getenv("ORDERS_URL", "http://orders-on-a-laptop:8000")
def buy(channel):
    stub = stock_pb2_grpc.StockServiceStub(channel)
    stub.Reserve(None)
    requests.post(f"{ORDERS_URL}/orders")
""",
    },
    "orders": {
        "requirements.txt": "flask\nkafka-python\n",
        "main.py": """\
import os
from flask import Flask
from kafka import KafkaProducer
app, producer = Flask(__name__), KafkaProducer()
TOPIC = os.environ["PAID_TOPIC"]
@app.post("/orders")
def place():
    producer.send(TOPIC, b"")
""",
    },
    "stock": {
        "requirements.txt": "grpcio\nkafka-python\n",
        "main.py": """\
import stock_pb2_grpc
from kafka import KafkaConsumer
consumer = KafkaConsumer("paid")
class Stock(stock_pb2_grpc.StockServiceServicer):
    def Reserve(self, request, context): ...
stock_pb2_grpc.add_StockServiceServicer_to_server(Stock(), None)
""",
    },
}
DEPLOY = {
    "stock.proto": "package shop;\nservice StockService {\n  rpc Reserve(A) returns (B);\n}\n",
    "compose.yaml": """\
services:
  web:
    build: ./storefront
    environment:
      ORDERS_URL: http://orders:8000
  orders:
    build: ./orders
    environment:
      PAID_TOPIC: paid
      DATABASE_URL: postgres://shop:s3cr3t-w0rd@db/shop
  stock:
    build: ./stock
  db:
    image: postgres
  events:
    image: apache/kafka
""",
}


def outline(graph):
    nodes = [(node["name"], node["kind"], node["endpoints"], node["dependencies"]) for node in graph["nodes"]]
    return nodes, [(e["from"], e["kind"], e["to"], e["topics"] + e["through"]) for e in graph["edges"]]


def test_a_hub_gives_the_graph_of_the_monorepo(forge):
    whole = Repo.create(forge.folder / "whole")
    code = {f"{name}/{path}": text for name, files in SERVICES.items() for path, text in (files | IMAGE).items()}
    whole.commit(DEPLOY | code)
    whole.settle()
    repos = {name: forge.publish(name, files | IMAGE) for name, files in SERVICES.items()}
    repos["deploy"] = forge.publish("deploy", DEPLOY)
    hub = forge.hub(*map(forge.url, repos))
    hub.kb("projects", "update", "--strict")

    nodes, edges = outline(hub.json("graph"))
    assert (nodes, edges) == outline(whole.json("graph"))
    assert edges == [
        ("orders", "publishes", "events", ["paid"]),
        ("orders", "uses", "db", []),
        ("stock", "consumes", "events", ["paid"]),
        ("web", "calls", "orders", ["POST /orders"]),
        ("web", "calls", "stock", ["RPC shop.StockService/Reserve"]),
    ]
    assert "s3cr3t" not in repos["deploy"].git("log", "--patch", "knowledge")
    assert repos["storefront"].rescan() == {}
    assert "leads:" not in whole.git("log", "--patch", "knowledge")

    repos["stock"].knowledge.replace(
        "graph/service/app.yaml", "kind: client\n    name: kafka", "kind: client\n    name: nats"
    )
    repos["stock"].kb("sync", "--push")
    hub.kb("projects", "update")
    assert ("stock", "consumes", "events") not in hub.edges()


def test_each_forges_job_writes_the_graph_and_fails_for_a_repository_out_of_reach(forge):
    forge.publish("deploy", DEPLOY)
    hub = forge.publish("hub", {"README.md": "Hub\n"})
    hub.kb("config", "linked", forge.url("deploy"), forge.url("gone"))
    hub.kb("ci", "init", "--hub", "github", "--install", REQUIREMENT)
    hub.kb("ci", "init", "--hub", "gitlab", "--install", REQUIREMENT)
    hub.git("push", "--quiet", "origin", "knowledge")
    assert "- local: .gitlab/kb-hub.yml" in hub.read(".gitlab-ci.yml")

    runner, server = Runner(Repo(forge.bare("hub")), forge.folder / "runner"), forge.address.rstrip("/")
    settings = {f"url.{(forge.folder / 'forge').as_uri()}/.insteadOf": forge.address, "protocol.https.allow": "never"}
    machine = {"GIT_CONFIG_COUNT": "2", "RUNNER_TEMP": str(runner.folder)}
    for number, (key, value) in enumerate(settings.items()):
        machine |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    token = {"secrets.KB_READ_TOKEN || github.token": "token"}
    on_github, on_gitlab = (
        hub.read(".github/workflows/kb-hub.yml"),
        hub.read(".gitlab/kb.yml") + hub.read(".gitlab/kb-hub.yml"),
    )
    runs = (
        runner.github(on_github, forge.url("hub"), "main", expressions=token, GITHUB_SERVER_URL=server, **machine),
        runner.gitlab(
            on_gitlab,
            "kb-hub",
            forge.url("hub"),
            "main",
            CI_SERVER_URL=server,
            CI_SERVER_HOST="git.example.org",
            **machine,
        ),
    )
    # GitHub's job passes kb's status on, and GitLab's only tests it.
    for run, status in zip(runs, (2, 1), strict=True):
        assert run.status == status and "linked repository gone: it could not be fetched" in run.printed, run.printed
        assert ("orders", "uses", "db", []) in outline(json.loads(run.checkout.read("kb-graph.json")))[1]
