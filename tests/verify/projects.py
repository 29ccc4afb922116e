"""Small repositories with decisions and code."""

from tests.support.repos import Repo
from tests.support.samples import adr

ORDERS = "docs/adr/0001-orders.md"
USE_POSTGRES = adr("1. Use PostgreSQL for orders", "We will use PostgreSQL. We rejected MongoDB.")
COMPOSE = """\
services:
  orders:
    build: services/orders
    environment:
      DATABASE_URL: postgresql://db/orders
  catalog:
    build: services/catalog
  db:
    image: postgres:16
"""
SYSTEM = {
    ORDERS: USE_POSTGRES,
    "compose.yaml": COMPOSE,
    "services/orders/requirements.txt": "flask\npsycopg\n",
    "services/orders/app.py": "import psycopg\n",
    "services/catalog/requirements.txt": "flask\n",
    "services/catalog/app.py": "import flask\n",
}


def settled(tmp_path, files):
    repo = Repo.create(tmp_path / "project")
    repo.commit(files)
    repo.settle()
    return repo


def drift(repo, *options, status=1):
    findings = repo.json("verify", "--no-propose", *options, status=status)["findings"]
    return [finding for finding in findings if finding["kind"] == "drift"]


def checks(repo, *options):
    return sorted(finding["check"] for finding in drift(repo, *options))


def places(finding):
    return {(side["path"], side.get("line")) for side in finding["sides"] if "path" in side and "record" not in side}
