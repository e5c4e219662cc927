package dev.stagecraft.stages.internal.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.SortedState;
import dev.stagecraft.api.Struct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a table under the partition key in hand, in an order. Ties go by the rows' ids, so by their keys. */
public final class OrderedRows {
    private static final String ID = "(row)";

    private final String name;
    private final List<AggregateCall.Order> order;
    private final EventSpec place;
    private final EventSpec row;

    private @Nullable SortedState<Struct, Struct> rows;

    /** Where each row is, since a term such as {@code _time} has another value in its delete. Null without an order. */
    private @Nullable MapState<byte[], Struct> places;

    public OrderedRows(String name, Input input, List<AggregateCall.Order> order) {
        this.name = name;
        this.order = order;
        List<AttrSpec> terms = new ArrayList<>();
        order.forEach(term -> terms.add(
                AttrSpec.of(fieldOf(terms.size()), term.term().getType().withNullable(true))));
        terms.add(AttrSpec.of(ID, DataType.BYTES));
        this.place = EventSpec.of(terms);
        this.row = EventSpec.of(List.of(
                AttrSpec.of("values", DataType.struct(input.spec())),
                AttrSpec.of("key", input.keyType().withNullable(true))));
    }

    private String fieldOf(int term) {
        return (term + 1) + ". " + order.get(term).term();
    }

    public void declare(PlanContext plan) {
        Set<String> descending = IntStream.range(0, order.size())
                .filter(i -> order.get(i).descending())
                .mapToObj(this::fieldOf)
                .collect(toSet());
        plan.sortedState(name, DataType.struct(place), descending, DataType.struct(row));
        if (!order.isEmpty()) {
            plan.mapState("places in " + name, DataType.BYTES, DataType.struct(place));
        }
    }

    public void open(ProcessorContext context) {
        rows = context.sortedState(name, Struct.class, Struct.class);
        places = order.isEmpty() ? null : context.mapState("places in " + name, byte[].class, Struct.class);
    }

    /** Sets or deletes a row. */
    public void apply(Event change, TableRow changed) {
        if (changed.isGone() || places != null) {
            remove(changed.id());
        }
        if (!changed.isGone()) {
            @Nullable Object[] terms = new Object[order.size() + 1];
            Arrays.setAll(terms, i -> i < order.size() ? order.get(i).term().evaluate(change) : changed.id());
            Struct where = Struct.of(place, terms);
            rows().put(where, Struct.of(row, changed.values(), changed.key()));
            if (places != null) {
                places.put(changed.id(), where);
            }
        }
    }

    /** Has a deleted row still be read, as one that is gone. Only without an order. */
    public void putGone(byte[] id) {
        rows().put(placeOf(id), Struct.of(row, null, null));
    }

    public void remove(byte[] id) {
        Struct where = places == null ? placeOf(id) : places.get(id);
        if (where != null && rows().remove(where) && places != null) {
            places.remove(id);
        }
    }

    /** Only without an order. */
    public @Nullable TableRow get(byte[] id) {
        Struct stored = rows().get(placeOf(id));
        return stored == null ? null : new TableRow(id, (Struct) stored.get(0), stored.get(1));
    }

    public long size() {
        return rows().size();
    }

    /** @param id of a row that need not exist any more, unless there is an order; null for the first */
    public List<TableRow> after(byte @Nullable [] id, int limit) {
        Struct from = id == null ? null : places == null ? placeOf(id) : places.get(id);
        List<TableRow> found = new ArrayList<>();
        for (Map.Entry<Struct, Struct> entry : rows().after(from, limit)) {
            found.add(new TableRow(
                    (byte[]) requireNonNull(entry.getKey().get(order.size())),
                    (Struct) entry.getValue().get(0),
                    entry.getValue().get(1)));
        }
        return found;
    }

    private Struct placeOf(byte[] id) {
        return Struct.of(place, (Object) id);
    }

    private SortedState<Struct, Struct> rows() {
        return requireNonNull(rows);
    }
}
