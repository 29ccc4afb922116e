services:
  orders:
    image: shop/orders
    environment:
      DATABASE_URL: postgresql://postgres/orders
      QUEUE_URL: amqp://rabbitmq
  mailer:
    image: shop/mailer
    environment:
      QUEUE_URL: amqp://rabbitmq
  postgres:
    image: postgres:17
  rabbitmq:
    image: rabbitmq:4
