cases:
  - name: a payment counts for 15 minutes, however far its topic is ahead
    simulation: {seeds: 5}
    steps:
      - {source: payments, events: [{id: 71, order_id: 1, _time: "2025-03-02T09:15:00Z"}]}
      - {source: payments, events: [{id: 72, order_id: 2, _time: "2025-03-02T09:20:00.001Z"}]}
      - {source: orders, events: [{id: 1, customer: harbour, _time: "2025-03-02T09:00:00Z"}]}
      - {source: orders, events: [{id: 2, customer: harbour, _time: "2025-03-02T09:05:00Z"}]}
      - endInput: true
    expect:
      messages:
        payments.paid: [{value: {order_id: 1, payment_id: 71}}]
        payments.unpaid: [{value: {order_id: 2}}]
        payments.shoppers:
          - {value: {window_start: "2025-03-02T08:15:00Z", shoppers: 1}}
          - {value: {window_start: "2025-03-02T08:30:00Z", shoppers: 1}}
          - {value: {window_start: "2025-03-02T08:45:00Z", shoppers: 1}}
          - {value: {window_start: "2025-03-02T09:00:00Z", shoppers: 1}}
