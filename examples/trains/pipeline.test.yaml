topics:
  mq.trains: {keySchema: {file: data/Key.avsc}, schema: {file: data/Envelope.avsc}}

cases:
  - name: each element is a message with the envelope's key, and is counted
    steps:
      - messages:
          - key: {messageID: a}
            value: {messageID: a, text: '[{"header": {"msg_type": "0002"}, "body": {"n": 1}}, {"header": {}, "body": {"n": 2}}]'}
    expect:
      messages:
        trains.messages:
          - {key: {messageID: a}, value: {header: '{"msg_type":"0002"}', body: '{"n":1}'}}
          - {key: {messageID: a}, value: {header: '{}', body: '{"n":2}'}}
        trains.movements: []
        trains.counts: [{key: a, value: {messages: 1}}, {key: a, value: {messages: 2}}]

  - name: movements are in London's time, on both sides of a change of clocks
    steps:
      - messages:
          - key: {messageID: a}
            value:
              messageID: a
              text: >-
                [{"header": {"msg_type": "0003"}, "body": {"train_id": "1A01", "actual_timestamp": "1774745940000"}},
                 {"header": {"msg_type": "0003"}, "body": {"train_id": "1A01", "actual_timestamp": "1774746000000"}},
                 {"header": {"msg_type": "0003"}, "body": {"train_id": "2B07", "actual_timestamp": ""}}]
    expect:
      ignoreOtherFields: true
      messages:
        trains.movements:
          - {key: 1A01, value: {actual_time: "2026-03-29 00:59:00"}}
          - {key: 1A01, value: {actual_time: "2026-03-29 02:00:00"}}
          - {key: 2B07, value: {actual_time: null}}

  - name: no text gives nothing, and a text that is cut short gives only a dead letter
    steps:
      - messages:
          - {key: {messageID: a}, value: {messageID: a, text: null}}
          - {key: {messageID: b}, value: {messageID: b, text: '[{"header": {}, "body": {}},'}}
    expect:
      messages: {trains.messages: [], trains.counts: []}
      deadLetters: [{step: messages, error: text, offset: 1}]
