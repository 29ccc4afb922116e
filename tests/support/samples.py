"""Small decision documents for tests."""

MONGO = "docs/adr/0001-keep-orders-in-mongodb.md"
POSTGRES = "docs/adr/0002-use-postgresql-for-orders.md"
QUEUE = "docs/adr/0003-send-mail-through-a-queue.md"
CACHE = "docs/adr/0004-cache-prices.md"


def adr(title, decision, context="", status="Accepted", date="2024-03-11", consequences="It needs some upkeep."):
    dated = f"Date: {date}\n\n" if date else ""
    return (
        f"# {title}\n\n{dated}## Status\n\n{status}\n\n## Context\n\n{context or 'Something had to be chosen.'}\n\n"
        f"## Decision\n\n{decision}\n\n## Consequences\n\n{consequences}\n"
    )


SAMPLES = {
    MONGO: adr(
        "1. Keep orders in MongoDB",
        "We will keep orders in MongoDB, one document for each order.",
        "The shape of an order changes every week, and a fixed schema would slow us down.",
        status="Superseded by [2](0002-use-postgresql-for-orders.md)",
        date="2022-01-20",
        consequences="The setting `journal_commit_interval` must stay low.",
    ),
    POSTGRES: adr(
        "2. Use PostgreSQL for orders",
        "We will move orders from MongoDB to PostgreSQL, in `services/orders/db.py`.",
        "Refunds need a transaction across two tables, and reports need joins.",
    ),
    QUEUE: adr(
        "3. Send mail through a queue",
        "We will hand every message to a queue, and a worker will deliver it to the mail server.",
        "Checkout hangs whenever the mail server is slow, and shoppers give up.",
        date="2024-06-25",
    ),
}

CACHE_TEXT = adr(
    "4. Cache prices",
    "We will cache prices in memory for one minute on each storefront node.",
    "The pricing engine cannot keep up with the traffic of a sale.",
    date="2024-09-30",
)
