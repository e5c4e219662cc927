# topics.jsonl and offsets.jsonl are what this pipeline stored in format 2, after the parts 1 and 2 of input.txt. Every later
# release must open them, so no file here ever changes.
version: 2
name: stored-2
connections:
  kafka: {bootstrap.servers: "${BOOTSTRAP_SERVERS}"}
settings: {shufflePartitions: 2, idleAfter: never, newTopics: {partitions: 1}}
onError: {deadLetter: stored-2.dead}
steps:
  - id: customers
    source: kafka
    shuffle: never
    with: {topic: stored-2.customers, format: debezium-json, primaryKey: id, spec: "id:int, name:string, city:string, least:int"}
  - id: orders
    source: kafka
    with:
      topic: stored-2.orders
      format: debezium-json
      primaryKey: id
      spec: "id:int, customer:int, total:int, weight:double, tags:array<string>, note:string"
      extraFields: ${EXTRA_FIELDS}
  - id: clicks
    source: kafka
    with: {topicPattern: 'stored-2\.(web|app)', spec: "at:timestamp, customer:int, page:string, ms:int", time: at}

  # Tables
  - {id: nested, stage: join, from: {left: customers, right: orders}, with: {on: {id: customer}, into: orders, value: id, orderBy: total desc}}
  - {id: write-nested, stage: write-kafka, with: {topic: stored-2.nested}}

  - id: pairs
    stage: join
    from: {left: customers, right: orders}
    with: {type: left, on: {id: customer}, where: right.total >= left.least, columns: [id, note], prefix: order_}
  - {id: write-pairs, stage: write-kafka, with: {topic: stored-2.pairs, value: "STRUCT(name, order_id, order_note)"}}

  - id: totals
    from: orders
    stage: aggregate
    with: {by: {customer: customer}, aggregates: {sum: sum(total), max: max(total), kinds: count(DISTINCT total), weight: sum(weight)}}
  - {id: write-totals, stage: write-kafka, with: {topic: stored-2.totals}}

  - {id: shares, from: orders, stage: aggregate, with: {by: {customer: customer}, aggregates: {n: count(*), sum: sum(600 / total)}}}
  - {id: write-shares, stage: write-kafka, with: {topic: stored-2.shares}}

  - {id: share, from: orders, stage: select, with: {keep: [id], set: {share: 600 / total}}}
  - {id: write-share, stage: write-kafka, with: {topic: stored-2.share}}

  - {id: tags, from: orders, stage: explode, with: {path: tags, into: tag}}
  - {id: write-tags, stage: write-kafka, with: {topic: stored-2.tags, value: "STRUCT(id, tag)"}}

  - {id: largest, from: orders, stage: top, with: {by: customer, orderBy: 600 / total, limit: 2, rank: place}}
  - {id: write-largest, stage: write-kafka, with: {topic: stored-2.largest, value: "STRUCT(id, place, note)"}}

  - {id: cities, from: customers, stage: write-kafka, with: {topic: stored-2.cities, key: city, value: "STRUCT(city, name)"}}

  - id: revenue
    sql: |
      SELECT c.city, COUNT(*) AS n, SUM(o.total) AS total
      FROM orders o JOIN customers c ON o.customer = c.id
      WHERE o.total > 0
      GROUP BY c.city
  - {id: write-revenue, stage: write-kafka, with: {topic: stored-2.revenue}}

  - {id: slowest, from: clicks, stage: top, with: {by: customer, orderBy: ms desc, limit: 3, rank: place}}
  - {id: write-slowest, stage: write-kafka, with: {topic: stored-2.slowest, value: "STRUCT(customer, place, ms)"}}

  # Streams
  - id: tumbling
    sql: |
      SELECT window_start, page, COUNT(DISTINCT customer) AS customers, SUM(ms) AS ms
      FROM clicks WINDOW TUMBLING (SIZE 1 HOUR)
      GROUP BY page
  - {stage: write-kafka, with: {topic: stored-2.out, key: "'tumbling'"}}

  - {id: hopping, from: clicks, stage: aggregate, with: {window: 1h, hop: 30m, aggregates: {ms: sum(ms), min: min(ms), pages: count(DISTINCT page)}}}
  - {stage: write-kafka, with: {topic: stored-2.out, key: "'hopping'", value: "STRUCT(window_start, ms, min, pages)"}}

  - {id: sessions, from: clicks, stage: aggregate, with: {by: {customer: customer}, gap: 22m, aggregates: {ms: array_agg(ms)}}}
  - {stage: write-kafka, with: {topic: stored-2.out, key: "'sessions'"}}

  - {id: hourly-top, from: clicks, stage: top, with: {window: 1h, orderBy: ms desc, limit: 3, rank: place}}
  - {stage: write-kafka, with: {topic: stored-2.out, key: "'hourly-top'", value: "STRUCT(window_start, place, ms)"}}

  - {id: merged, from: clicks, stage: continuous-merge-into-array, with: {mode: window, gap: 22m, keys: customer, into: all, value: ms}}
  - {stage: write-kafka, with: {topic: stored-2.out, key: "'merged'"}}

  - {id: homes, from: clicks, stage: filter, with: {where: "page = 'home'"}}
  - {id: carts, from: clicks, stage: filter, with: {where: "page = 'cart'"}}
  - id: visits
    stage: join
    from: {left: homes, right: carts}
    with: {type: left, on: {customer: customer}, before: 0s, after: 25m, columns: [ms], prefix: cart_}
  - {stage: write-kafka, with: {topic: stored-2.out, key: "'visits'", value: "STRUCT(ms, cart_ms)"}}

  - {id: named, stage: join, from: {left: clicks, right: customers}, with: {on: {customer: id}, columns: [name]}}
  - {stage: write-kafka, with: {topic: stored-2.out, key: "'named'", value: "STRUCT(ms, name)"}}
