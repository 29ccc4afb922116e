import os

import psycopg


def save_order(total_cents):
    # ADR-3: amounts are whole cents.
    with psycopg.connect(os.environ["DATABASE_URL"]) as connection:
        row = connection.execute("INSERT INTO orders (total_cents) VALUES (%s) RETURNING id", [total_cents])
        return row.fetchone()[0]
