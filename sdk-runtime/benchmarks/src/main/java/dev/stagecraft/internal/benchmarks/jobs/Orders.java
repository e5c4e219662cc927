package dev.stagecraft.internal.benchmarks.jobs;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.peers.OrdersInTheDsl;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The example orders, with its documents in JSON: Flink writes a registry's Avro only with Confluent's jars. */
public final class Orders {
    static final String DOCUMENTS = "orders.documents";

    private static final int CHANGES = 40_000;

    private static final String SOURCE = """
            CREATE TABLE %s (id INT, %s, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'kafka', FROM_TOPIC(shop.public.%1$s),
              'format' = 'debezium-json', 'debezium-json.timestamp-format.standard' = 'ISO-8601');
            """;

    private static final String IN_FLINK = SOURCE.formatted("customers", "name STRING, region STRING, notes STRING")
            + SOURCE.formatted("products", "name STRING, price DECIMAL(9,2)")
            + SOURCE.formatted("orders", "customer_id INT, status STRING, placed TIMESTAMP_LTZ(3)")
            + SOURCE.formatted("order_lines", "order_id INT, product_id INT, qty INT")
            + """
            CREATE TABLE documents (id INT, status STRING, placed TIMESTAMP_LTZ(3), customer ROW<id INT, name STRING, region STRING, notes STRING>,
              lines ARRAY<ROW<id INT, product STRING, price DECIMAL(9,2), qty INT>>, PRIMARY KEY (id) NOT ENFORCED)
            WITH ('connector' = 'upsert-kafka', TO_TOPIC(orders.documents), 'key.format' = 'json', 'value.format' = 'json',
              'value.json.timestamp-format.standard' = 'ISO-8601');
            CREATE TABLE revenue (region STRING, revenue DECIMAL(38,2), orders BIGINT, PRIMARY KEY (region) NOT ENFORCED)
            WITH ('connector' = 'upsert-kafka', TO_TOPIC(orders.revenue), 'key.format' = 'json', 'value.format' = 'json');
            INSERT INTO documents
            SELECT o.id, o.status, o.placed, ROW(c.id, c.name, c.region, c.notes), nested.lines
            FROM orders o
            LEFT JOIN customers c ON c.id = o.customer_id
            LEFT JOIN (SELECT l.order_id, ARRAY_AGG(ROW(l.id, p.name, p.price, l.qty)) AS lines
                       FROM order_lines l LEFT JOIN products p ON p.id = l.product_id GROUP BY l.order_id) nested ON nested.order_id = o.id
            WHERE o.status <> 'cancelled';
            INSERT INTO revenue
            SELECT c.region, SUM(l.qty * p.price), COUNT(DISTINCT o.id)
            FROM orders o
            JOIN customers c ON c.id = o.customer_id
            JOIN order_lines l ON l.order_id = o.id
            JOIN products p ON p.id = l.product_id
            WHERE o.status = 'paid'
            GROUP BY c.region""";

    /** Flink's best options for a backlog. */
    static final Map<String, String> MINI_BATCHES = Map.of(
            "table.exec.mini-batch.enabled",
            "true",
            "table.exec.mini-batch.allow-latency",
            "200 ms",
            "table.exec.mini-batch.size",
            "10000");

    private Orders() {}

    public static void run(Bench bench) throws Exception {
        try (Race race = new Race(
                bench,
                job(new Shop()),
                Bench.HEAP_BESIDE_FLINK,
                ours(),
                inFlink(MINI_BATCHES),
                Contender.peer(OrdersInTheDsl.class))) {
            List<List<Cost>> costs = race.run(CHANGES, 3);
            Report.faster("`orders`", "Flink SQL", costs.get(0), costs.get(1), "µs", 2);
            Report.faster("`orders`", "the DSL of Kafka Streams", costs.get(0), costs.get(2), "µs", 2);
        }
    }

    static Job job(Shop shop) {
        return new Job(
                Shop.TOPICS, Set.of(), List.of(), List.of(DOCUMENTS, "orders.revenue"), shop.snapshot(), shop::history);
    }

    static Contender ours() throws IOException {
        return Contender.pipeline(Contender.example("orders")
                .replace("avro-nested-producer", "write-kafka")
                .replaceFirst("schema: \"[^\"]*\", ", ""));
    }

    static Contender inFlink(Map<String, String> options) {
        return Contender.flink(IN_FLINK, options);
    }
}
