version: 2
name: people
connections:
  kafka: {properties: "${CONFIG_URI}/kafka.properties"}
  warehouse: {url: "${JDBC_URL}"}
onError: {deadLetter: people.dead}
steps:
  - id: documents
    source: kafka
    with:
      topic: people
      spec: >-
        person:struct<
          dsid:long,
          basic:struct<firstName:string, lastName:string>,
          organization:struct<orgId:long, name:string>,
          qualifications:array<struct<title:string, year:int>>,
          addresses:map<struct<city:string, zip:string>>,
          demographic:struct<language:string>,
          corrections:json>

  - id: tables
    stage: normalize
    with:
      root: person
      keyInMessage: true
      encryption: "${CONFIG_URI}/kafka-crypto.properties"
      annotations:
        - {path: person.dsid, isKey: true}
        - {path: person.basic.firstName, isEncrypted: true, encryptionName: person}
        - {path: person.organization, isTable: true, isParent: true}
        - {path: person.organization.orgId, isKey: true}
        - {path: person.addresses, isMap: true}
        - {path: person.demographic, isTable: true, isOneToOne: true}
        - {path: person.corrections, isIgnored: true}

  - {id: organization, from: tables.organization, stage: write-jdbc, with: {table: organization}}
  - {id: person, from: tables.person, stage: write-jdbc, with: {table: person}}
  - {id: qualifications, from: tables.qualifications, stage: write-jdbc, with: {table: qualifications}}
  - {id: addresses, from: tables.addresses, stage: write-jdbc, with: {table: addresses}}
  - {id: demographic, from: tables.demographic, stage: write-jdbc, with: {table: demographic}}
