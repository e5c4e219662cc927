variables:
  CONFIG_URI: hdfs://namenode/config

resources:
  hdfs://namenode/config/kafka-crypto.properties: {file: data/kafka-crypto.properties}

cases:
  - name: a document becomes the rows of five tables, with its first name decrypted
    steps:
      - messages:
          - key: "1"
            value:
              person:
                dsid: 1
                basic: {firstName: "wUa+lSXwHUc+U+OJsgazmzgPbiJG0r5iEjOdn/AlYq8=", lastName: Harms}
                organization: {orgId: 7, name: Harbour Books}
                qualifications: [{title: BSc, year: 2011}, {title: MSc, year: 2013}]
                addresses: {home: {city: Emden, zip: "26721"}}
                demographic: {language: de}
                corrections: [{note: left out}]
    expect:
      events:
        person: [{dsid: 1, basic_firstName: Imke, basic_lastName: Harms, organization_orgId: 7}]
        organization: [{orgId: 7, name: Harbour Books}]
        qualifications:
          - &noQualifications {_delete: true, person_dsid: 1, _absent: [position, title, year]}
          - {person_dsid: 1, position: 0, title: BSc, year: 2011}
          - {person_dsid: 1, position: 1, title: MSc, year: 2013}
        addresses:
          - &noAddresses {_delete: true, person_dsid: 1, _absent: [key, city, zip]}
          - {person_dsid: 1, key: home, city: Emden, zip: "26721"}
        demographic: [{person_dsid: 1, language: de}]

  - name: a tombstone deletes the person and its children, and leaves the organization
    steps:
      - messages: [{key: "1", value: null}]
    expect:
      events:
        person: [{_delete: true, dsid: 1, _absent: [basic_firstName, basic_lastName, organization_orgId]}]
        organization: []
        qualifications: [*noQualifications]
        addresses: [*noAddresses]
        demographic: [{_delete: true, person_dsid: 1, _absent: [language]}]

  - name: a bad document becomes one dead letter, and gives no rows
    steps:
      - messages:
          - {key: "2", value: {person: {dsid: 2, basic: {firstName: not encrypted}}}}
          - {key: "3", value: {person: {dsid: 3, organization: {name: Without a key}}}}
          - {key: "4", value: {person: {dsid: 5}}}
    expect:
      deadLetters:
        - {offset: 0, step: tables, error: person.basic.firstName}
        - {offset: 1, step: tables, error: person.organization.orgId}
        - {offset: 2, step: tables, error: "the message's is 4"}
      events:
        person: []
