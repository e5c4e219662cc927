version: 2
name: http-enrich
plugins: [target/http-enrich.jar]
steps:
  - id: orders
    source: file
    with: {path: data/orders.jsonl, spec: "order:int, sku:string"}

  - id: product
    stage: http-enrich
    with:
      url: "${CATALOG_URL}/products/{sku}"
      parameters: {sku: sku}
      fields: "title:string, price:decimal(9,2)"

  - stage: print
