package dev.stagecraft.internal.cli.shell;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.Event;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.sql.Queries;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the events of a query, and prints them as they come. Where the input ends and they are changes, it prints the rows
 * that those leave.
 */
final class Result implements RunObserver {
    private final Edge edge;
    private final Queries.Printable query;
    private final int columns;
    private final RowPrinter printer;
    private final boolean waitsForTheEnd;
    private final Map<byte[], Event> byRow = new TreeMap<>(Arrays::compareUnsigned);
    private final Map<String, Event> byKey = new LinkedHashMap<>();
    private long printed;

    Result(Edge edge, Shape shape, Queries.Printable query, boolean ends, RowPrinter.Form form) {
        this.edge = edge;
        this.query = query;
        this.waitsForTheEnd = ends && shape.changeData();
        // While places can still change, each row has to say which it has.
        this.columns = shape.spec().getNoAttrs() - (query.isNumbered() && waitsForTheEnd ? 1 : 0);
        this.printer = new RowPrinter(
                form,
                shape.spec().getAttrs().stream()
                        .limit(columns)
                        .filter(attr -> !attr.isRest())
                        .map(AttrSpec::getName)
                        .toList());
    }

    @Override
    public boolean wants(Edge other) {
        return other.equals(edge);
    }

    @Override
    public void emitted(Edge unused, Event event) {
        byte[] row = event.getRowId();
        if (!waitsForTheEnd) {
            print(event);
        } else if (row != null) {
            byRow.compute(row, (id, old) -> event.isDelete() ? null : event);
        } else {
            byKey.compute(Json.write(event.getKey()), (key, old) -> event.isDelete() ? null : event);
        }
    }

    @Override
    public void rejected(SourceRecord record, String step, Failure failure) {}

    boolean wantsMore() {
        return printed < query.mostRows() && !System.out.checkError();
    }

    void flush() {
        printer.flush();
    }

    /** @param isWhole false after a stop or a failure, when the rows so far would pass for the answer */
    void end(boolean isWhole) {
        Stream<Event> rows = isWhole ? Stream.concat(byRow.values().stream(), byKey.values().stream()) : Stream.empty();
        (query.isNumbered() ? rows.sorted(Comparator.comparing(row -> (Long) requireNonNull(row.get(columns)))) : rows)
                .forEachOrdered(this::print);
        printer.end();
    }

    private void print(Event event) {
        if (printed++ >= query.mostRows()) {
            return;
        }
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        for (int i = 0; i < columns; i++) {
            AttrSpec attr = event.getSpec().getAttr(i);
            if (attr.isRest() && event.get(i) instanceof Map<?, ?> others) {
                others.forEach((name, value) -> row.putIfAbsent(name.toString(), value));
            } else if (!attr.isRest() && !event.isAbsent(i)) {
                row.put(attr.getName(), event.get(i));
            }
        }
        if (event.isDelete()) {
            row.put(RowPrinter.DELETE, true);
        }
        printer.print(row);
    }
}
