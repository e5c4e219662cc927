package dev.stagecraft.stages.internal.tables;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives the first rows under each partition key, and keeps all, since any may move up. */
public final class FirstRows {
    private final OrderedRows rows;
    private final int limit;
    private final @Nullable String rank;

    /** @param rank the attribute for each row's place, if one is wanted */
    public FirstRows(Input input, List<AggregateCall.Order> order, int limit, @Nullable String rank) {
        this.rows = new OrderedRows("rows", input, order);
        this.limit = limit;
        this.rank = rank;
    }

    public void declare(PlanContext plan, List<Expression> by) {
        plan.partitionBy(by);
        plan.givesTable(List.of(""), List.of());
        plan.output(EventSpec.upstreamAnd(
                rank == null ? List.of() : List.of(AttrSpec.of(rank, DataType.LONG.withNullable(false)))));
        rows.declare(plan);
    }

    public void open(ProcessorContext context) {
        rows.open(context);
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole id.
    public void apply(Event change, ProcessorContext context) {
        Map<ByteBuffer, Integer> before = new LinkedHashMap<>();
        rows.after(null, limit).forEach(row -> before.put(ByteBuffer.wrap(row.id()), before.size()));
        TableRow changed = TableRow.of(change);
        rows.apply(change, changed);
        List<TableRow> after = rows.after(null, limit);
        for (int place = 0; place < after.size(); place++) {
            TableRow row = after.get(place);
            Integer was = before.remove(ByteBuffer.wrap(row.id()));
            if (was == null || (rank != null && was != place) || Arrays.equals(row.id(), changed.id())) {
                EventBuilder event =
                        context.newEvent().delete(false).row(List.of(row.id())).key(row.key());
                for (int i = 0; i < change.getSpec().getNoAttrs(); i++) {
                    event.set(i, row.get(i));
                }
                context.emit((rank == null ? event : event.set(rank, place + 1L)).build());
            }
        }
        before.keySet()
                .forEach(id -> context.emit(
                        context.newEvent().delete(true).row(List.of(id.array())).build()));
    }
}
