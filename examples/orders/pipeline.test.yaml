variables: {CONFIG_URI: "hdfs://namenode/config"}

resources:
  hdfs://namenode/config/Order.avsc: {file: data/Order.avsc}

cases:
  - name: a new price reaches the order and the revenue, also across a restart
    steps:
      - &customer {source: customers, events: [&books {id: 1, name: Harbour Books, region: north, notes: null}]}
      - &kettle {source: products, events: [{id: 1, name: Kettle, price: 20}]}
      - &line {source: order_lines, events: [{id: 100, order_id: 10, product_id: 1, qty: 2}]}
      - &order {source: orders, events: [{id: 10, customer_id: 1, status: paid, placed: &placed "2026-03-02T09:00:00Z"}]}
      - restart: true
      - {source: products, events: [{id: 1, name: Kettle, price: 24}]}
    expect:
      messages:
        orders.documents:
          - &document
            key: "10"
            value: {id: 10, status: paid, placed: *placed, customer: *books, lines: [{id: 100, product: Kettle, price: 20, qty: 2}]}
          - key: "10"
            value: {id: 10, status: paid, placed: *placed, customer: *books, lines: [{id: 100, product: Kettle, price: 24, qty: 2}]}
        orders.revenue:
          - &north {key: &region '{"region":"north"}', value: {region: north, revenue: 40, orders: 1}}
          - {key: *region, value: {region: north, revenue: 48, orders: 1}}

  - name: a cancelled order leaves both topics
    steps:
      - *customer
      - *kettle
      - *line
      - *order
      - {source: orders, events: [{id: 10, customer_id: 1, status: cancelled, placed: *placed}]}
    expect:
      messages:
        orders.documents: [*document, {key: "10", value: null}]
        orders.revenue: [*north, {key: *region, value: null}]

  - name: the revenue ends the same in any order of arrival
    simulation: {seeds: 5}
    steps:
      - *line
      - *order
      - *kettle
      - *customer
      - {source: customers, events: [{id: 1, name: Harbour Books, region: south}]}
    expect:
      rows:
        revenue: [{region: south, revenue: 40, orders: 1}]
