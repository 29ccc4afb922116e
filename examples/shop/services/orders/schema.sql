CREATE TABLE orders (
    id bigint PRIMARY KEY,
    total_cents bigint NOT NULL
);

CREATE TABLE refunds (
    id bigint PRIMARY KEY,
    order_id bigint NOT NULL REFERENCES orders,
    amount_cents bigint NOT NULL
);
