cases:
  - name: an order keeps every field, and gains its first pizza and its message's metadata
    steps:
      - messages:
          - key: north
            time: 1772474400000
            headers: {trace: t1}
            value: {id: 9007199254740993, pizzas: [{pizzaName: Diavola, toppings: [basil]}], voucher: {share: 0.25}}
    expect:
      messages:
        pizza.rows:
          - value:
              id: 9007199254740993
              pizzas: [{pizzaName: Diavola, toppings: [basil]}]
              voucher: {share: 0.25}
              first_pizza: Diavola
              kafka.timestamp: 1772474400000
              kafka.topic: pizza
              kafka.key: north
              kafka.header.trace: t1

  - name: the payload wins a clash, and an order without pizzas has no first one
    steps:
      - messages:
          - headers: {trace: t1}
            value: {pizzas: [], kafka.timestamp: mine, kafka.header.trace: also mine}
    expect:
      messages:
        pizza.rows:
          - value: {pizzas: [], first_pizza: null, kafka.timestamp: mine, kafka.topic: pizza, kafka.key: null, kafka.header.trace: also mine}
