tables:
  owners:
    spec: phone:string, name:string
    rows: [{phone: "5550123", name: Reception}]

cases:
  - name: a known number gets its owner, and a bad message becomes a dead letter
    steps:
      - messages:
          - {key: c1, value: {phone: "5550123"}}
          - {key: c2, value: not JSON}
    expect:
      messages:
        calls.masked: [{key: c1, value: {phone: "***0123", name: Reception}}]
      deadLetters: [{step: calls, offset: 1}]

  - name: a new owner is seen once the cached miss has expired
    steps:
      - events: [{phone: "5550199"}]
      - sql: INSERT INTO owners VALUES ('5550199', 'Workshop')
      - advance: 1m
      - events: [{phone: "5550199"}]
    expect:
      ignoreOtherFields: true
      events:
        mask: [{name: null}, {name: Workshop}]

  - name: a missing table is found before the run
    sql: DROP TABLE owners
    expect: {failure: step "owner"}
