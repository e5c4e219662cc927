version: 2
name: orders
connections:
  kafka: {properties: "${CONFIG_URI}/kafka.properties"}
steps:
  - id: customers
    source: kafka
    with:
      topic: shop.public.customers
      format: debezium-json
      spec: id:int not null, name:string not null, region:string, notes:string
      primaryKey: id

  - id: products
    source: kafka
    with:
      topic: shop.public.products
      format: debezium-json
      spec: id:int not null, name:string, price:decimal(9,2)
      primaryKey: id

  - id: orders
    source: kafka
    with:
      topic: shop.public.orders
      format: debezium-json
      spec: id:int not null, customer_id:int, status:string not null, placed:timestamp not null
      primaryKey: id

  - id: order_lines
    source: kafka
    with:
      topic: shop.public.order_lines
      format: debezium-json
      spec: id:int not null, order_id:int, product_id:int, qty:int
      primaryKey: id

  - id: documents
    sql: |
      SELECT o.id, o.status, o.placed,
             (SELECT STRUCT(c.*) FROM customers c WHERE c.id = o.customer_id) AS customer,
             ARRAY(SELECT STRUCT(l.id, p.name AS product, p.price, l.qty)
                   FROM order_lines l LEFT JOIN products p ON p.id = l.product_id
                   WHERE l.order_id = o.id ORDER BY l.id) AS lines
      FROM orders o
      WHERE o.status <> 'cancelled'

  - id: publish
    stage: avro-nested-producer
    with: {topic: orders.documents, schema: "${CONFIG_URI}/Order.avsc", key: CAST(id AS STRING)}

  - id: revenue
    sql: |
      SELECT c.region, SUM(l.qty * p.price) AS revenue, COUNT(DISTINCT o.id) AS orders
      FROM orders o
      JOIN customers c ON c.id = o.customer_id
      JOIN order_lines l ON l.order_id = o.id
      JOIN products p ON p.id = l.product_id
      WHERE o.status = 'paid'
      GROUP BY c.region

  - id: write-revenue
    stage: write-kafka
    with: {topic: orders.revenue, format: json}
