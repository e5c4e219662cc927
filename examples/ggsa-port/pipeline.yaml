version: 2
name: ggsa-port
plugins: [target/ggsa-port.jar]
connections:
  kafka: {properties: "${CONFIG_URI}/kafka.properties"}
onError: {deadLetter: ported.dead}
steps:
  - id: customers
    source: kafka
    with: {topic: ported.customers, spec: "ID:int, NAME:string, CONTACTS:string"}

  # GGSA has no options, so the topic and the HDFS host arrive as constant columns.
  - id: publish
    stage: CustomerToAvro
    map:
      TOPIC: "'ported.avro'"
      HDFS_FOLDER: "'${CONFIG_URI}'"
