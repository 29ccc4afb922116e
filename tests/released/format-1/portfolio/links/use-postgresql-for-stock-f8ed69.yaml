name: Use PostgreSQL for stock
between:
  - depot/use-postgresql-for-stock-91d2b2
  - shop/use-postgresql-for-orders-3f1b55
titles:
  - Use PostgreSQL for stock
  - Use PostgreSQL for orders
kind: related
score: 0.6
origin: technology
evidence:
  - both take up PostgreSQL
