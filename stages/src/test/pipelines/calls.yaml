version: 2
name: calls
connections:
  kafka: {bootstrap.servers: "broker:9092"}
  crm: {url: "${CRM_URL}"}
onError: {deadLetter: calls.dead}
steps:
  - {id: calls, source: kafka, with: {topic: calls, spec: "phone:string"}}
  - {id: owner, stage: lookup, with: {table: owners, match: {phone: phone}, join: left}}
  - {id: mask, stage: mask-phone}
  - {stage: write-kafka, with: {topic: calls.masked, format: avro}}
