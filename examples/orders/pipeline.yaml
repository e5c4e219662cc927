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

  - id: order-lines
    source: kafka
    with:
      topic: shop.public.order_lines
      format: debezium-json
      spec: id:int not null, order_id:int, product_id:int, qty:int
      primaryKey: id

  - id: with-product
    from: {left: order-lines, right: products}
    stage: join
    with: {on: {product_id: id}, into: item, as: struct, columns: [name, price]}

  - id: lines
    stage: select
    with: {keep: [id, order_id, qty], set: {product: item.name, price: item.price, listed: item IS NOT NULL}}

  - id: live
    from: orders
    stage: filter
    with: {where: status <> 'cancelled'}

  - id: with-customer
    from: {left: live, right: customers}
    stage: join
    with: {on: {customer_id: id}, into: customer, as: struct}

  - id: with-lines
    from: {left: with-customer, right: lines}
    stage: join
    with: {on: {id: order_id}, into: lines, columns: [id, product, price, qty], orderBy: id}

  - id: documents
    stage: select
    with: {drop: [customer_id]}

  - id: publish
    stage: avro-nested-producer
    with: {topic: orders.documents, schema: "${CONFIG_URI}/Order.avsc", key: CAST(id AS STRING)}

  - id: paid
    from: with-customer
    stage: filter
    with: {where: status = 'paid' AND customer IS NOT NULL}

  - id: regions
    stage: select
    with: {keep: [id], set: {region: customer.region}}

  - id: sold
    from: {left: lines, right: regions}
    stage: join
    with: {on: {order_id: id}, where: left.listed, columns: [region]}

  - id: revenue
    stage: aggregate
    with:
      by: {region: region}
      aggregates: {revenue: sum(qty * price), orders: count(DISTINCT order_id)}

  - id: write-revenue
    stage: write-kafka
    with: {topic: orders.revenue, format: json}
