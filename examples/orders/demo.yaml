# What `stagecraft demo orders` and `stagecraft sandbox orders` load, and what the demo prints.
config: [data/Order.avsc]
topics:
  shop.public.customers: {messages: data/customers.jsonl}
  shop.public.products: {messages: data/products.jsonl}
  shop.public.orders: {messages: data/orders.jsonl}
  shop.public.order_lines: {messages: data/order_lines.jsonl}
then:
  shop.public.products: {messages: data/new-price.jsonl}
show:
  - {topic: orders.documents, latest: true}
  - {topic: orders.revenue, latest: true}
