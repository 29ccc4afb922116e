"""A small system for tests: a storefront calls an order service, which has a database."""

COMPOSE = """\
services:
  web:
    build: ./web
    environment:
      ORDERS_URL: http://orders:8000
  orders:
    build: ./orders
    environment:
      DATABASE_URL: postgresql://shop:hunter2@db/orders
  db:
    image: postgres:17
"""

WEB = """\
import os

import requests
from flask import Flask

app = Flask(__name__)


@app.post("/checkout")
def checkout():
    return place_order()


def place_order():
    return requests.post(os.environ["ORDERS_URL"] + "/orders")
"""

ORDERS = """\
from flask import Flask

from storage import save

app = Flask(__name__)


@app.post("/orders")
def create_order():
    return save()
"""

STORAGE = """\
import os

import psycopg


def save():
    return psycopg.connect(os.environ["DATABASE_URL"])
"""

SCHEMA = """\
CREATE TABLE orders (id int PRIMARY KEY);
CREATE TABLE refunds (id int PRIMARY KEY, order_id int REFERENCES orders (id));
"""

SHOP = {
    "compose.yaml": COMPOSE,
    "web/Dockerfile": "FROM python:3.12\n",
    "web/app.py": WEB,
    "web/requirements.txt": "flask==3.0.0\nrequests==2.31.0\n",
    "orders/Dockerfile": "FROM python:3.12\n",
    "orders/app.py": ORDERS,
    "orders/storage.py": STORAGE,
    "orders/schema.sql": SCHEMA,
    "orders/requirements.txt": "flask==3.0.0\npsycopg==3.1.0\n",
}

WEB_TO_ORDERS, ORDERS_TO_DB = ("web", "calls", "orders"), ("orders", "uses", "db")
EDGES = {WEB_TO_ORDERS, ORDERS_TO_DB}

WITH_CACHE = COMPOSE.replace("      ORDERS_URL", "      CACHE_URL: redis://cache:6379\n      ORDERS_URL") + (
    "  cache:\n    image: redis:7\n"
)
WEB_TO_CACHE = ("web", "uses", "cache")
