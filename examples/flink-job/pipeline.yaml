version: 2
name: baskets
steps:
  - id: picks
    source: host
    with: {spec: "shopper:int not null, item:string, at:timestamp"}
  - id: basket
    stage: continuous-merge-into-array
    with: {keys: [shopper], into: items, value: UPPER(item), mode: window, gap: 10m}
