variables:
  CONFIG_URI: hdfs://namenode/config

resources:
  hdfs://namenode/config/Customers.avsc: {file: data/Customers.avsc}

tables:
  contacts:
    spec: contact_id:int, customer_id:int, mobile:string
    rows:
      - {contact_id: 12, customer_id: 1, mobile: "+44 7700 900112"}
      - {contact_id: 11, customer_id: 1, mobile: "+44 7700 900111"}
      - {contact_id: 41, customer_id: 4, mobile: null}

cases:
  - name: a customer's contacts are nested, in the order of their ids
    steps:
      - messages:
          - &books
            value:
              op_type: I
              after: {ID: 1, NAME: Harbour Books, AGE: 41, PLACE: Leeds, CUST_STAT_CD: Customer}
    expect:
      messages:
        customers.avro:
          - &nestedBooks
            key: "1"
            value:
              id: 1
              name: Harbour Books
              age: 41
              place: Leeds
              mobiles: [{id: 11, mobile: "+44 7700 900111"}, {id: 12, mobile: "+44 7700 900112"}]

  - name: a customer without contacts gets an empty array
    steps:
      - messages:
          - value: {op_type: I, after: {ID: 3, NAME: Quarry Cycles, AGE: null, PLACE: null, CUST_STAT_CD: Customer}}
    expect:
      messages:
        customers.avro:
          - {key: "3", value: {id: 3, name: Quarry Cycles, age: null, place: null, mobiles: []}}

  - name: two equal changes give two messages, neither with doubled contacts
    steps:
      - messages: [*books, *books]
    expect:
      messages:
        customers.avro: [*nestedBooks, *nestedBooks]

  - name: a prospect and a truncate give nothing
    steps:
      - messages:
          - value: {op_type: I, after: {ID: 2, NAME: Mill Lane Dairy, AGE: 12, PLACE: York, CUST_STAT_CD: Prospect}}
          - value: {op_type: T}
    expect:
      messages:
        customers.avro: []

  - name: a delete gives a tombstone, also when it holds only the id
    steps:
      - messages:
          - value: {op_type: D, before: {ID: 1, NAME: Harbour Books, AGE: 41, PLACE: Leeds, CUST_STAT_CD: Customer}}
          - value: {op_type: D, before: {ID: 3}}
    expect:
      messages:
        customers.avro: [{key: "1", value: null}, {key: "3", value: null}]

  - name: a new contact appears once the cached answer has expired
    steps:
      - messages:
          - &ferries
            value: {op_type: U, after: {ID: 5, NAME: Tern Ferries, AGE: 9, PLACE: Oban, CUST_STAT_CD: Customer}}
      - sql: INSERT INTO contacts VALUES (51, 5, '+44 7700 900551')
      - messages: [*ferries]
      - advance: 1m
      - messages: [*ferries]
    expect:
      ignoreOtherFields: true
      events:
        merge: [{mobiles: []}, {mobiles: []}, {mobiles: [{id: 51}]}]

  - name: bad records become dead letters, and the run goes on
    steps:
      - messages:
          - value: not JSON
          - value: {op_type: I, after: {ID: 5, NAME: Tern Ferries, AGE: old, PLACE: Oban, CUST_STAT_CD: Customer}}
          - value: {op_type: I, after: {ID: 4, NAME: Moor Garage, AGE: 3, PLACE: Ely, CUST_STAT_CD: Customer}}
          - value: {op_type: U, after: {ID: 1, PLACE: Hull, CUST_STAT_CD: Customer}}
          - *books
    expect:
      deadLetters:
        - {offset: 0, step: changes}
        - {offset: 1, step: changes, error: AGE}
        - {offset: 2, step: publish, error: "mobiles[0].mobile"}
        - {offset: 3, step: publish, error: did not capture}
      messages:
        customers.avro: [*nestedBooks]
