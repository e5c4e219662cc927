# _metadata is the savepoint that this pipeline gave in format 2. Every later release must open it, so neither file ever changes.
version: 2
name: savepoint-2
steps:
  - {id: input, source: host, with: {spec: "id:int, parent:int, amount:int", primaryKey: id}}
  - {id: parents, stage: filter, with: {where: parent IS NULL}}
  - {id: children, from: input, stage: filter, with: {where: parent IS NOT NULL}}

  # Tables
  - {id: nested, stage: join, from: {left: parents, right: children}, with: {on: {id: parent}, into: ids, value: id, orderBy: amount desc}}
  - {id: a1, stage: select, with: {keep: [], set: {what: "'nested ' || TO_JSON(STRUCT(id, amount, ids))"}}}

  - id: totals
    from: children
    stage: aggregate
    with: {by: {parent: parent}, aggregates: {sum: sum(amount), min: min(amount), max: max(amount), kinds: count(DISTINCT amount)}}
  - {id: a2, stage: select, with: {keep: [], set: {what: "'totals ' || TO_JSON(STRUCT(parent, sum, min, max, kinds))"}}}

  - {id: least, from: children, stage: top, with: {by: parent, orderBy: amount, limit: 2, rank: place}}
  - {id: a3, stage: select, with: {keep: [], set: {what: "'least ' || TO_JSON(STRUCT(parent, place, id))"}}}

  - id: sums
    sql: SELECT p.amount, SUM(c.amount) AS total FROM children c JOIN parents p ON c.parent = p.id GROUP BY p.amount
  - {id: a4, stage: select, with: {keep: [], set: {what: "'sums ' || TO_JSON(STRUCT(amount, total))"}}}

  - {id: tables, from: [a1, a2, a3, a4], stage: changes}
  - {id: a, stage: select, with: {key: "0", keep: [], set: {gone: before.what, come: after.what}}}

  # Streams, of the children as they are inserted
  - {id: changes, from: input, stage: changes}
  - {id: inserts, stage: filter, with: {where: "op = 'insert' AND after.parent IS NOT NULL"}}
  - {id: born, stage: select, with: {keep: [], set: {id: after.id, parent: after.parent, amount: after.amount}}}
  - {id: few, stage: filter, with: {where: parent = 2}}
  - {id: later, from: born, stage: filter, with: {where: parent = 2}}

  - id: tumbling
    sql: SELECT parent, SUM(amount) AS total, COUNT(DISTINCT amount) AS kinds FROM born WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY parent
  - {id: b1, stage: select, with: {key: "0", keep: [], set: {what: "'tumbling ' || TO_JSON(STRUCT(parent, total, kinds))"}}}

  - {id: hopping, from: born, stage: aggregate, with: {window: 1h, hop: 30m, aggregates: {total: sum(amount), kinds: count(DISTINCT amount)}}}
  - {id: b2, stage: select, with: {key: "0", keep: [], set: {what: "'hopping ' || TO_JSON(STRUCT(window_start, total, kinds))"}}}

  - {id: sessions, from: born, stage: aggregate, with: {by: {parent: parent}, gap: 20m, aggregates: {total: sum(amount)}}}
  - {id: b3, stage: select, with: {key: "0", keep: [], set: {what: "'session ' || TO_JSON(STRUCT(parent, window_start, total))"}}}

  - {id: hourly-top, from: born, stage: top, with: {window: 1h, orderBy: amount, limit: 2, rank: place}}
  - {id: b4, stage: select, with: {key: "0", keep: [], set: {what: "'top ' || TO_JSON(STRUCT(place, id))"}}}

  - {id: merged, from: few, stage: continuous-merge-into-array, with: {mode: window, gap: 20m, keys: parent, into: ids, value: id}}
  - {id: b5, stage: select, with: {key: "0", keep: [], set: {what: "'merged ' || TO_JSON(ids)"}}}

  - id: pairs
    stage: join
    from: {left: few, right: later}
    with: {type: left, on: {parent: parent}, where: right.id > left.id, before: 0s, after: 12m, columns: [id], prefix: next_}
  - {id: b6, stage: select, with: {key: "0", keep: [], set: {what: "'pair ' || TO_JSON(STRUCT(id, next_id))"}}}

  - {id: named, stage: join, from: {left: few, right: parents}, with: {on: {parent: id}, columns: [amount], prefix: parent_}}
  - {id: b7, stage: select, with: {key: "0", keep: [], set: {what: "'named ' || TO_JSON(STRUCT(id, parent_amount))"}}}

  - {id: b, from: [b1, b2, b3, b4, b5, b6, b7], stage: select, with: {keep: [], set: {gone: CAST(NULL AS STRING), come: what}}}

  - {id: all, from: [a, b], stage: filter, with: {where: "true"}}
