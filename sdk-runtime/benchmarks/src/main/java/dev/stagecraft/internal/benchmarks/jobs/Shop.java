package dev.stagecraft.internal.benchmarks.jobs;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A seeded history of the tables of the example orders, as Debezium's changes without schemas. */
final class Shop {
    static final List<String> TOPICS = Stream.of("customers", "products", "orders", "order_lines")
            .map(Shop::topicOf)
            .toList();

    private static final int CUSTOMERS = 20_000;
    private static final int PRODUCTS = 10_000;
    private static final int REGIONS = 20;

    /** How far back an update reaches. */
    private static final int RECENT = 20_000;

    private final Random random = new Random(11);
    private final Map<String, List<@Nullable String>> tables = new HashMap<>();
    private final List<Integer> customerOfOrder = new ArrayList<>();
    private final List<String> startOfLine = new ArrayList<>();
    private List<Job.Input> changes = new ArrayList<>();

    /** The customers and the products. */
    List<Job.Input> snapshot() {
        IntStream.range(0, CUSTOMERS).forEach(this::setCustomer);
        IntStream.range(0, PRODUCTS).forEach(this::setProduct);
        return take();
    }

    /** At least so many changes, of whole transactions. */
    List<Job.Input> history(int count) {
        while (changes.size() < count) {
            int kind = customerOfOrder.isEmpty() ? 0 : random.nextInt(100);
            if (kind < 55) {
                placeOrder();
            } else if (kind < 85) {
                setOrder(recent(customerOfOrder), random.nextInt(10) == 0 ? "cancelled" : "paid");
            } else if (kind < 94) {
                setLine(recent(startOfLine), 1 + random.nextInt(9));
            } else if (kind < 97) {
                set("order_lines", recent(startOfLine), null);
            } else if (kind < 99) {
                setCustomer(random.nextInt(CUSTOMERS));
            } else {
                setProduct(random.nextInt(PRODUCTS));
            }
        }
        return take();
    }

    /** A new open order with one line, whose quantity tells it from all others. */
    List<Job.Input> markedOrder(int quantity) {
        int order = openOrder();
        addLine(order, quantity);
        return take();
    }

    private void placeOrder() {
        int order = openOrder();
        for (int lines = 1 + random.nextInt(4); lines > 0; lines--) {
            addLine(order, 1 + random.nextInt(9));
        }
    }

    private int openOrder() {
        customerOfOrder.add(random.nextInt(CUSTOMERS));
        setOrder(customerOfOrder.size() - 1, "open");
        return customerOfOrder.size() - 1;
    }

    private void addLine(int order, int quantity) {
        startOfLine.add("\"order_id\":" + order + ",\"product_id\":" + random.nextInt(PRODUCTS));
        setLine(startOfLine.size() - 1, quantity);
    }

    private void setCustomer(int id) {
        set(
                "customers",
                id,
                "\"name\":\"Harbour Books %s\",\"region\":\"Region %s\",\"notes\":null"
                        .formatted(id, random.nextInt(REGIONS)));
    }

    private void setProduct(int id) {
        set(
                "products",
                id,
                "\"name\":\"Kettle " + id + "\",\"price\":" + BigDecimal.valueOf(100 + random.nextInt(9900), 2));
    }

    private void setOrder(int id, String status) {
        set(
                "orders",
                id,
                "\"customer_id\":%s,\"status\":\"%s\",\"placed\":\"%s\""
                        .formatted(customerOfOrder.get(id), status, Instant.ofEpochSecond(1_772_442_000L + id)));
    }

    private void setLine(int id, int quantity) {
        set("order_lines", id, startOfLine.get(id) + ",\"qty\":" + quantity);
    }

    private int recent(List<?> rows) {
        return rows.size() - 1 - random.nextInt(Math.min(RECENT, rows.size()));
    }

    /** @param columns null to delete */
    private void set(String table, int id, @Nullable String columns) {
        List<@Nullable String> rows = tables.computeIfAbsent(table, unused -> new ArrayList<>());
        if (id == rows.size()) {
            rows.add(null);
        }
        String after = columns == null ? null : "{\"id\":" + id + "," + columns + "}";
        String before = rows.set(id, after);
        if (before != null || after != null) {
            changes.add(Job.Input.of(
                    topicOf(table),
                    "{\"id\":" + id + "}",
                    "{\"before\":" + before + ",\"after\":" + after
                            + ",\"source\":{\"version\":\"3.7.1.Final\",\"connector\":\"postgresql\",\"name\":\"shop\",\"ts_ms\":1772442000000,\"snapshot\":\"false\",\"db\":\"shop\",\"schema\":\"public\",\"table\":\""
                            + table + "\",\"txId\":771,\"lsn\":24023128},\"transaction\":null,\"op\":\""
                            + (before == null ? "c" : after == null ? "d" : "u") + "\",\"ts_ms\":1772442000100}"));
        }
    }

    private List<Job.Input> take() {
        List<Job.Input> taken = changes;
        changes = new ArrayList<>();
        return taken;
    }

    private static String topicOf(String table) {
        return "shop.public." + table;
    }
}
