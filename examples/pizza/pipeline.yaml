version: 2
name: pizza
connections:
  kafka: {properties: "${CONFIG_URI}/kafka.properties"}
steps:
  - id: orders
    source: kafka
    with: {topic: pizza, spec: ...order}

  - id: first-pizza
    stage: flatten
    with:
      flattenSpec: {
        "useFieldDiscovery": true,
        "fields": [{"type": "path", "name": "first_pizza", "expr": "$.pizzas[0].pizzaName"}]
      }

  - id: metadata
    stage: kafka-metadata

  - id: write
    stage: write-kafka
    with: {topic: pizza.rows}
