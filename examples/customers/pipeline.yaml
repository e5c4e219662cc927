version: 2
name: customers
connections:
  kafka: {properties: "${CONFIG_URI}/kafka.properties"}
  crm: {url: "${JDBC_URL}"}
onError: {deadLetter: customers.dead}
steps:
  - id: changes
    source: kafka
    with:
      topic: customers.changes
      format: goldengate-json
      as: stream
      spec: ID:int, NAME:string, AGE:int, PLACE:string, CUST_STAT_CD:string

  - id: active
    stage: filter
    with: {where: CUST_STAT_CD = 'Customer'}

  - id: contacts
    stage: lookup
    with: {connection: crm, table: contacts, match: {customer_id: ID}, join: left, orderBy: contact_id}

  - id: merge
    stage: continuous-merge-into-array
    with: {keys: [ID, NAME, AGE, PLACE], into: mobiles, element: {id: contact_id, mobile: mobile}}

  - id: publish
    stage: avro-nested-producer
    with: {topic: customers.avro, schema: "${CONFIG_URI}/Customers.avsc", key: CAST(ID AS STRING)}
