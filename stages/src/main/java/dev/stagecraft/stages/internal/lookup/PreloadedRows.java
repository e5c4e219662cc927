package dev.stagecraft.stages.internal.lookup;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Counter;
import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Struct;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * A whole table in memory. The first event after the refresh interval reads it again, so a table that cannot be read is
 * an outage or an error like any other, and stale rows never serve unnoticed.
 */
final class PreloadedRows implements RowIndex {
    private static final int ROWS_BETWEEN_LOOKS_AT_HEAP = 256;

    private record Snapshot(Map<Object, List<Struct>> rows, long readAt) {}

    private final ReferenceTable table;
    private final JoinLayout layout;
    private final Lookup.Options options;
    private final Function<Struct, Optional<Object>> identities;
    private final Clock clock;
    private final Counter loads;
    private volatile Snapshot snapshot;

    PreloadedRows(ReferenceTable table, JoinLayout layout, Lookup.Options options, ProcessorContext context)
            throws SQLException {
        this.table = table;
        this.layout = layout;
        this.options = options;
        this.identities = table.identities(layout);
        this.clock = context.clock();
        this.loads = context.counter("loads");
        this.snapshot = load();
    }

    @Override
    public List<Struct> rowsOf(Struct key) throws SQLException {
        if (isStale()) {
            refresh();
        }
        return identities.apply(key).map(snapshot.rows()::get).orElse(List.of());
    }

    private boolean isStale() {
        Duration refresh = options.refresh();
        return refresh != null && clock.millis() - snapshot.readAt() >= refresh.toMillis();
    }

    private synchronized void refresh() throws SQLException {
        if (isStale()) {
            snapshot = load();
        }
    }

    private Snapshot load() throws SQLException {
        EventSpec keySpec = layout.keySpec();
        Map<Struct, List<Struct>> rows = new HashMap<>();
        AtomicInteger count = new AtomicInteger();
        try {
            table.scan(layout, row -> {
                if (count.incrementAndGet() > options.maxRows()) {
                    throw new ConfigurationException(
                            "the table has more than " + options.maxRows() + " rows to preload; raise \"maxRows\"");
                }
                if (count.get() % ROWS_BETWEEN_LOOKS_AT_HEAP == 0) {
                    requireRoom(count.get());
                }
                Object[] key = keySpec.getAttrs().stream()
                        .map(column -> JoinKeys.withoutNegativeZero(row.get(column.getName())))
                        .toArray();
                rows.computeIfAbsent(Struct.of(keySpec, key), unused -> new ArrayList<>(1))
                        .add(row);
            });
        } catch (BadValueException e) {
            // The event in hand, if there is one, is not to blame.
            throw new ConfigurationException("a row of the table does not fit: " + e.getMessage(), e);
        } catch (SQLException e) {
            if (DatabaseErrors.blamesData(e)) {
                throw DatabaseErrors.stopping("read the table", e);
            }
            throw e;
        }
        Map<Object, List<Struct>> indexed = byIdentity(rows);
        indexed.values().forEach(matching -> matching.sort(layout.order()));
        loads.increment();
        return new Snapshot(indexed, clock.millis());
    }

    /** It empties {@code rows} as it goes, so that the heap never holds the keys twice. */
    private Map<Object, List<Struct>> byIdentity(Map<Struct, List<Struct>> rows) {
        Map<Object, List<Struct>> indexed = new HashMap<>();
        for (Iterator<Map.Entry<Struct, List<Struct>>> each = rows.entrySet().iterator();
                each.hasNext();
                each.remove()) {
            Map.Entry<Struct, List<Struct>> spelling = each.next();
            identities
                    .apply(spelling.getKey())
                    .ifPresent(identity -> indexed.merge(identity, spelling.getValue(), (all, more) -> {
                        all.addAll(more);
                        return all;
                    }));
        }
        return indexed;
    }

    /** Refuses while there is still room to say why. Only a collection tells how much of a full heap is garbage. */
    private static void requireRoom(int rows) {
        if (heapInUse() > 0.9) {
            System.gc();
            if (heapInUse() > 0.85) {
                throw new ConfigurationException(
                        ("the table does not fit the heap of %s MB, which was full after %s rows; give Java more, as with"
                                        + " STAGECRAFT_OPTS=-Xmx2g, keep fewer \"columns\", or look rows up in a database or a topic")
                                .formatted(Runtime.getRuntime().maxMemory() >> 20, rows));
            }
        }
    }

    private static double heapInUse() {
        Runtime jvm = Runtime.getRuntime();
        return (double) (jvm.totalMemory() - jvm.freeMemory()) / jvm.maxMemory();
    }
}
