package dev.stagecraft.stages.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.Struct;
import dev.stagecraft.testkit.Harness;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The rows that a step's changes add up to. It checks on the way that each change is exact. */
final class Rows {
    private final Map<ByteBuffer, Object> rows = new HashMap<>();
    private final String step;
    private int read;

    Rows(String step) {
        this.step = step;
    }

    /** What a step holds now. */
    static List<Object> of(Harness run, String step) {
        Rows rows = new Rows(step);
        rows.follow(run);
        return rows.values();
    }

    /** Gives the changes since the last call. */
    List<Event> follow(Harness run) {
        List<Event> all = run.events(step);
        List<Event> changes = all.subList(read, all.size());
        read = all.size();
        for (Event change : changes) {
            Object old = change.isDelete() ? rows.remove(idOf(change)) : rows.put(idOf(change), plain(change));
            assertThat(plain(change.getBefore()))
                    .as("in %s, the row before %s", step, change)
                    .isEqualTo(old);
            assertThat(plain(change).equals(old))
                    .as("in %s, whether %s holds the stored row, as only a delete does", step, change)
                    .isEqualTo(change.isDelete());
        }
        return changes;
    }

    List<Object> values() {
        return List.copyOf(rows.values());
    }

    boolean has(ByteBuffer id) {
        return rows.containsKey(id);
    }

    static ByteBuffer idOf(Event change) {
        return ByteBuffer.wrap(change.getRowId());
    }

    /** As maps, lists and rounded numbers, so that values of any origin compare. */
    static @Nullable Object plain(@Nullable Object value) {
        Map<Object, @Nullable Object> fields = new TreeMap<>();
        if (value instanceof Struct struct) {
            struct.getSpec().getAttrs().forEach(attr -> fields.put(attr.getName(), plain(struct.get(attr.getName()))));
            return fields;
        }
        if (value instanceof Map<?, ?> map) {
            map.forEach((name, field) -> fields.put(name, plain(field)));
            return fields;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Rows::plain).toList();
        }
        return value instanceof Number number
                ? new BigDecimal(number.toString())
                        .setScale(6, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                : value;
    }
}
