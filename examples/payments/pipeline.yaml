version: 2
name: payments
connections:
  kafka: {properties: "${CONFIG_URI}/kafka.properties"}
steps:
  - id: orders
    source: kafka
    with: {topic: checkout.orders, spec: "id:long not null, customer:string"}

  - id: payments
    source: kafka
    with: {topic: checkout.payments, spec: "id:long not null, order_id:long"}

  - id: settled
    sql: |
      SELECT o.id AS order_id, p.id AS payment_id
      FROM orders o
      LEFT JOIN payments p ON p.order_id = o.id AND p._time BETWEEN o._time AND o._time + INTERVAL '15' MINUTE

  - id: paid
    sql: SELECT * FROM settled WHERE payment_id IS NOT NULL

  - id: write-paid
    stage: write-kafka
    with: {topic: payments.paid}

  - id: unpaid
    sql: SELECT order_id FROM settled WHERE payment_id IS NULL

  - id: write-unpaid
    stage: write-kafka
    with: {topic: payments.unpaid}

  - id: shoppers
    sql: |
      SELECT window_start, COUNT(DISTINCT customer) AS shoppers
      FROM orders
      WINDOW HOPPING (SIZE 1 HOUR, ADVANCE BY 15 MINUTES)

  - id: write-shoppers
    stage: write-kafka
    with: {topic: payments.shoppers}
