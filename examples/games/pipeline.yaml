version: 2
name: games
connections:
  kafka: {properties: "${CONFIG_URI}/kafka.properties"}
steps:
  - id: sessions
    source: kafka
    with: {topic: game-sessions, format: avro, keyFormat: avro}

  - id: per-country
    stage: aggregate
    with:
      by: {country: sessionMetadata.country}
      aggregates: {gamesPlayed: count(*)}

  - stage: select
    with: {keep: [gamesPlayed]}

  - id: write-counts
    stage: write-kafka
    with: {topic: games-per-country, format: avro}

  - id: members
    from: sessions
    stage: lookup
    with: {topic: user-details, format: avro, keyFormat: int, match: {_key: _key.pid}, columns: [memberYears]}

  - id: write-sessions
    stage: write-kafka
    with: {topic: games-sessions-normalised, format: avro, key: _key.pid}
