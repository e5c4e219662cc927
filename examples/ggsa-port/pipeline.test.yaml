variables:
  CONFIG_URI: hdfs://namenode/config

resources:
  hdfs://namenode/config/Customers.avsc: {file: data/Customers.avsc}

cases:
  - name: contacts in JSON text become nested Avro, and none an empty array
    steps:
      - events:
          - {ID: 1, NAME: Harbour Books, CONTACTS: '[{"id": 11, "mobile": "+44 7700 900111"}]'}
          - {ID: 2}
    expect:
      events:
        publish: [{ID: 1, MOBILES: 1, STATUS: SENT}, {ID: 2, MOBILES: 0, STATUS: SENT}]
      messages:
        ported.avro:
          - {key: "1", value: {id: 1, name: Harbour Books, mobiles: [{id: 11, mobile: "+44 7700 900111"}]}}
          - {key: "2", value: {id: 2, name: null, mobiles: []}}

  - name: a customer that cannot be sent becomes a dead letter, and the run goes on
    steps:
      - events:
          - {ID: 1, CONTACTS: '[{"id": 11,'}
          - {ID: 2, CONTACTS: '{"id": 21}'}
          - {ID: 3, CONTACTS: '[{"id": 31}]'}
          - {NAME: Moor Garage}
          - {ID: 5, CONTACTS: '[]'}
    expect:
      deadLetters:
        - {offset: 0, error: malformed JSON}
        - {offset: 1, error: expected a JSON array}
        - {offset: 2, error: "mobiles[0].mobile"}
        - {offset: 3, error: ID is null}
      messages:
        ported.avro: [{key: "5", value: {id: 5, name: null, mobiles: []}}]
