topics:
  game-sessions: {keySchema: {file: data/Player.avsc}, schema: {file: data/Session.avsc}}
  user-details: {schema: {file: data/User.avsc}}
  games-sessions-normalised: {keyFormat: int}

cases:
  - name: games are counted by country, also across a restart
    steps:
      - messages:
          - &kite {key: {pid: 1, name: Red Kite}, value: {points: 12.5, sessionMetadata: &italy {country: Italy, language: IT}}}
          - {key: {pid: 2, name: Night Owl}, value: {points: 40, sessionMetadata: {country: Spain, language: ES}}}
      - restart: true
      - messages: [*kite]
    expect:
      messages:
        games-per-country:
          - {key: Italy, value: {gamesPlayed: 1}}
          - {key: Spain, value: {gamesPlayed: 1}}
          - {key: Italy, value: {gamesPlayed: 2}}

  - name: a session gets its player's latest years, and the player's id as its key
    steps:
      - table: user-details
        messages:
          - {key: 1, value: {fullName: Red Kite, memberYears: 2}}
          - {key: 1, value: {fullName: Red Kite, memberYears: 3}}
      - messages: [*kite]
    expect:
      messages:
        games-sessions-normalised: [{key: 1, value: {points: 12.5, sessionMetadata: *italy, memberYears: 3}}]

  - name: the sessions of unknown and deleted players are counted, and not written
    steps:
      - messages: [*kite]
      - table: user-details
        messages:
          - {key: 1, value: {fullName: Red Kite, memberYears: 2}}
          - {key: 1, value: null}
      - messages: [*kite]
    expect:
      messages:
        games-sessions-normalised: []
        games-per-country: [{key: Italy, value: {gamesPlayed: 1}}, {key: Italy, value: {gamesPlayed: 2}}]
      counters: {members: {unmatched: 2}}
