# What `stagecraft demo payments` and `stagecraft sandbox payments` load, and what the demo prints.
topics:
  checkout.orders: {messages: data/orders.jsonl}
  checkout.payments: {messages: data/payments.jsonl}
show: [payments.paid, payments.unpaid, payments.shoppers]
