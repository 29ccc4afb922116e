"""The small shop with a mail service and some decisions, for writing specs about."""

from tests.support.repos import Repo
from tests.support.shop import COMPOSE, SHOP

TITLE = "Cancel an order"


def adr(title, status, decision, more=""):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\nIt came up.\n\n## Decision\n\n{decision}\n{more}"


FILES = SHOP | {
    "compose.yaml": COMPOSE + "  newsletter:\n    build: ./newsletter\n",
    "newsletter/Dockerfile": "FROM python:3.12\n",
    "newsletter/send.py": "def send_issue():\n    pass\n",
    "docs/adr/0001-mongo.md": adr("1. Keep orders in MongoDB", "Superseded by ADR-2", "The orders service uses Mongo."),
    "docs/adr/0002-sql.md": adr(
        "2. Use PostgreSQL",
        "Accepted",
        "The orders service uses SQL. <img src=x> [kb:made-up]",
        "\n## Alternatives considered\n\n- An event store: nobody has run one.\n",
    ),
    "docs/adr/0003-saga.md": adr("3. Run sagas", "Proposed", "The orders service compensates."),
    "docs/adr/0004-weekly.md": adr("4. Send weekly", "Accepted", "The newsletter service sends on Mondays."),
}


def designed_shop(path):
    repo = Repo.create(path)
    repo.commit(FILES)
    repo.kb("scan")
    repo.kb("approve", "--all")
    return repo


def section(text, heading):
    return text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0].strip()
