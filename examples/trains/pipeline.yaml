version: 2
name: trains
connections:
  kafka: {properties: "${CONFIG_URI}/kafka.properties"}
onError: {deadLetter: trains.dead}
steps:
  - id: queue
    source: kafka
    with: {topic: mq.trains, format: avro, keyFormat: avro, spec: "text:string", extraFields: ignore}

  - id: messages
    stage: explode
    with: {path: text, elementType: "struct<header:json, body:json>", spread: true}

  - id: as-text
    stage: select
    with:
      set:
        header: TO_JSON(header)
        body: TO_JSON(body)

  - id: write-messages
    stage: write-kafka
    with: {topic: trains.messages, format: avro}

  - id: moving
    from: messages
    stage: filter
    with:
      where: JSON_VALUE(header, '$.msg_type') = '0003'

  - id: movements
    stage: select
    with:
      keep: []
      set:
        train_id: JSON_VALUE(body, '$.train_id')
        event_type: JSON_VALUE(body, '$.event_type')
        variation_status: JSON_VALUE(body, '$.variation_status')
        actual_time: FORMAT_TIMESTAMP(CAST(CAST(body.actual_timestamp AS BIGINT) AS TIMESTAMP), 'yyyy-MM-dd HH:mm:ss', 'Europe/London')

  - id: write-movements
    stage: write-kafka
    with: {topic: trains.movements, key: train_id}

  - id: count
    from: messages
    stage: aggregate
    with:
      by: {message: _key}
      aggregates: {messages: count(*)}
      expireAfter: 1d

  - stage: select
    with: {keep: [messages], key: message.messageID}

  - id: write-counts
    stage: write-kafka
    with: {topic: trains.counts}
