package dev.stagecraft.stages.tables;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Random changes to three tables, sent as Debezium, GoldenGate and a compacted topic would, and the rows that they leave. */
final class History {
    static final List<String> SOURCES = List.of("a", "b", "c");
    static final List<String> STEPS =
            List.of(source("a", "debezium-json"), source("b", "goldengate-json"), source("c", "json, as: table"));

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Random random;
    private final Harness run;
    private final Map<String, Map<Long, Map<String, @Nullable Object>>> rows = new HashMap<>();
    private final Map<String, List<TestMessage>> sent = new HashMap<>();

    /** The ids of the rows whose last whole change was bad. */
    private final Set<String> hidden = new HashSet<>();

    History(Random random, Harness run) {
        this.random = random;
        this.run = run;
        for (String source : SOURCES) {
            rows.put(source, new TreeMap<>());
            sent.put(source, new ArrayList<>());
        }
    }

    private static String source(String id, String format) {
        return "{id: %s, source: kafka, with: {topic: %1$s, format: %s, primaryKey: k, spec: 'k:long, id:string, g:long, v:long'}}"
                .formatted(id, format);
    }

    /** The rows that a table must hold, as a JSON array. */
    String rowsOf(String source) {
        return json(rows.get(source).values().stream()
                .filter(row -> !hidden.contains(row.get("id")))
                .toList());
    }

    /** @param keys how many rows the table can have */
    void change(String source, int keys) {
        long key = random.nextInt(keys);
        Map<String, @Nullable Object> old = rows.get(source).get(key);
        int kind = random.nextInt(20);
        if (kind == 0) {
            resend(source);
        } else if (kind == 1) {
            setBadRow(source, key);
        } else if (old == null || kind < 8) {
            set(source, key);
        } else if (kind < 12) {
            delete(source, key);
        } else if (kind < 14) {
            changeKey(source, key, random.nextInt(keys));
        } else {
            updateOneColumn(source, key, old);
        }
    }

    void set(String source, long key) {
        send(source, key, null, put(source, key));
    }

    private Map<String, @Nullable Object> put(String source, long key) {
        Map<String, @Nullable Object> row = new HashMap<>(Map.of("k", key, "id", source + key));
        row.put("g", valueBelow(4));
        row.put("v", valueBelow(9));
        rows.get(source).put(key, row);
        hidden.remove(source + key);
        return row;
    }

    private void setBadRow(String source, long key) {
        Map<String, @Nullable Object> bad = new HashMap<>(put(source, key));
        bad.put("v", "many");
        hidden.add(source + key);
        send(source, key, null, bad);
    }

    /** PostgreSQL says nothing true of a deleted row but its key. */
    private void delete(String source, long key) {
        rows.get(source).remove(key);
        send(source, key, Map.of("k", key, "id", "", "g", 0, "v", 0), null);
    }

    private void changeKey(String source, long from, long to) {
        if (source.equals("b") && !rows.get(source).containsKey(to)) {
            send(source, to, rows.get(source).remove(from), put(source, to));
        } else {
            delete(source, from);
            set(source, to);
        }
    }

    private void updateOneColumn(String source, long key, Map<String, @Nullable Object> row) {
        String column = random.nextBoolean() ? "g" : "v";
        row.put(column, valueBelow(column.equals("g") ? 4 : 9));
        Map<String, @Nullable Object> after = new HashMap<>(row);
        if (source.equals("a")) {
            after.put("id", "__debezium_unavailable_value");
        } else if (source.equals("b")) {
            after.keySet().retainAll(Set.of("k", column));
        } else {
            hidden.remove(source + key);
        }
        send(source, key, Map.of("k", key), after);
    }

    /** As a connector does after its own restart. */
    private void resend(String source) {
        List<TestMessage> all = sent.get(source);
        List.copyOf(all.subList(Math.max(0, all.size() - random.nextInt(6)), all.size()))
                .forEach(message -> send(source, message));
    }

    private void send(String source, long key, @Nullable Map<String, ?> before, @Nullable Map<String, ?> after) {
        String messageKey = json(Map.of("k", key));
        String images = "\"before\":%s,\"after\":%s}".formatted(json(before), json(after));
        int op = after == null ? 2 : before == null ? 0 : 1;
        switch (source) {
            case "a" -> {
                send(
                        source,
                        TestMessage.of("{\"op\":\"%s\",\"source\":{\"connector\":\"postgresql\"},"
                                                .formatted("cud".charAt(op))
                                        + images)
                                .key(messageKey));
                if (after == null) {
                    send(source, TestMessage.of(null).key(messageKey));
                }
            }
            case "b" ->
                send(
                        source,
                        TestMessage.of("{\"op_type\":\"%s\",".formatted("IUD".charAt(op)) + images)
                                .key("SHOP.B"));
            default ->
                send(source, TestMessage.of(after == null ? null : json(after)).key(String.valueOf(key)));
        }
    }

    private void send(String source, TestMessage message) {
        sent.get(source).add(message);
        run.sendTo(source, message);
    }

    private @Nullable Long valueBelow(int limit) {
        return random.nextInt(8) == 0 ? null : (Long) (long) random.nextInt(limit);
    }

    private static String json(@Nullable Object value) {
        return JSON.valueToTree(value).toString();
    }
}
