# _metadata is the savepoint that this pipeline gave in format 1. Every later release must open it, so neither file ever changes.
version: 1
name: savepoint-1
plugins: ["${PLUGIN}"]
steps:
  - {id: input, source: host, with: {spec: "id:int, n:int, amount:int"}}

  - {id: once, stage: deduplicate, with: {by: n, within: 36500d}}
  - {id: a, stage: select, with: {key: id, keep: [id], set: {what: "'once ' || CAST(n AS STRING)"}}}

  - {id: hourly, from: input, stage: aggregate, with: {by: {id: id}, window: 1h, aggregates: {total: sum(amount)}}}
  - {id: b, stage: select, with: {key: id, keep: [id], set: {what: "'hourly ' || CAST(total AS STRING)"}}}

  - {id: window, from: input, stage: continuous-merge-into-array, with: {mode: window, gap: 10m, keys: id, into: ns, value: n, as: json-text}}
  - {id: c, stage: select, with: {key: id, keep: [id], set: {what: "'window ' || ns"}}}

  - {id: running, from: input, stage: continuous-merge-into-array, with: {mode: running, keys: id, elementKey: n, into: amounts, value: amount, as: json-text}}
  - {id: d, stage: select, with: {key: id, keep: [id], set: {what: "'running ' || amounts"}}}

  - {id: keyed, from: input, stage: select, with: {key: id}}
  - {id: tally, stage: tally, with: {expiry: 36500d}}
  - {id: e, stage: select, with: {key: id, keep: [id], set: {what: "'tally ' || kept"}}}

  - {id: by-event, from: keyed, stage: remind, with: {domain: event-time, after: 2h}}
  - {id: f, stage: select, with: {key: id, keep: [id], set: {what: "'event timer ' || CAST(due AS STRING)"}}}

  - {id: by-clock, from: keyed, stage: remind, with: {domain: wall-clock, after: 36500d}}
  - {id: g, stage: select, with: {key: id, keep: [id], set: {what: "'clock timer'"}}}

  - {id: all, from: [a, b, c, d, e, f, g], stage: filter, with: {where: "true"}}
