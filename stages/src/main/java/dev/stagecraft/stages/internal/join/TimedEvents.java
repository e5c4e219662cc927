package dev.stagecraft.stages.internal.join;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.SortedState;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.stages.internal.Expressions;
import dev.stagecraft.stages.internal.tables.TableRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The events of one stream that wait under the partition key in hand, by their times and then by arrival. */
final class TimedEvents {
    private static final EventSpec PLACE = EventSpec.parse("time:timestamp, arrival:long");
    private static final EventSpec HEADER = EventSpec.parse("name:string, value:bytes");

    /** @param terms its time, and then the values of its side's {@code orderBy} */
    record Held(Struct place, TableRow row, List<Header> headers, Struct terms, boolean hasMatched) {
        Instant time() {
            return requireNonNull(place.getInstant("time"));
        }
    }

    private final JoinSide side;
    private final EventSpec stored;
    private final SortedState<Struct, Struct> events;
    private final ValueState<Long> arrivals;

    TimedEvents(JoinSide side, String name, ProcessorContext context) {
        this.side = side;
        this.stored = storedSpec(side);
        this.events = context.sortedState(name, Struct.class, Struct.class);
        this.arrivals = context.valueState("the number of " + name, Long.class);
    }

    static void declare(JoinSide side, String name, PlanContext plan) {
        plan.sortedState(name, DataType.struct(PLACE), Set.of(), DataType.struct(storedSpec(side)));
        plan.valueState("the number of " + name, DataType.LONG);
    }

    private static EventSpec storedSpec(JoinSide side) {
        List<AttrSpec> terms = new ArrayList<>(List.of(AttrSpec.of("time", DataType.TIMESTAMP)));
        side.order.forEach(order -> terms.add(
                AttrSpec.of(terms.size() + ". " + order.term(), order.term().getType())));
        return Expressions.allNullable(List.of(
                AttrSpec.of("values", DataType.struct(side.input.spec())),
                AttrSpec.of("key", side.input.keyType()),
                AttrSpec.of("headers", DataType.array(DataType.struct(HEADER))),
                AttrSpec.of("terms", DataType.struct(Expressions.allNullable(terms))),
                AttrSpec.of("matched", DataType.BOOLEAN)));
    }

    /** An event as it would be kept. */
    Held hold(Event event, TableRow row) {
        Instant time = Instant.EPOCH.plusNanos(event.getTime());
        @Nullable Object[] terms = new Object[side.order.size() + 1];
        Arrays.setAll(terms, i -> i == 0 ? time : side.order.get(i - 1).term().evaluate(event));
        return new Held(
                Struct.of(PLACE, time, requireNonNullElse(arrivals.get(), 0L)),
                row,
                event.getHeaders(),
                Struct.of(stored.getAttr("terms").getType().getFields(), terms),
                false);
    }

    void add(Held held, boolean hasMatched) {
        arrivals.set(requireNonNull(held.place().getLong("arrival")) + 1);
        put(held, hasMatched);
    }

    void put(Held held, boolean hasMatched) {
        List<Struct> headers = held.headers().stream()
                .map(header -> Struct.of(HEADER, header.getName(), header.getValue()))
                .toList();
        events.put(
                held.place(),
                Struct.of(stored, held.row().values(), held.row().key(), headers, held.terms(), hasMatched));
    }

    void remove(Held held) {
        events.remove(held.place());
        if (events.size() == 0) {
            arrivals.clear();
        }
    }

    /**
     * Reads a page at a time, while the reader answers true. Both times are included.
     *
     * @param from null for no bound, and likewise {@code to}
     */
    void read(@Nullable Instant from, @Nullable Instant to, Predicate<Held> reader) {
        // Nulls come last, so this is after all of any earlier time.
        Struct after = from == null ? null : Struct.of(PLACE, from.minusNanos(1), null);
        // Most ranges hold few events, and each that is read past the end is wasted.
        for (int size = 2; ; size = Math.min(4 * size, JoinOutput.PAGE)) {
            List<Map.Entry<Struct, Struct>> page = events.after(after, size);
            for (Map.Entry<Struct, Struct> entry : page) {
                Held held = heldOf(entry.getKey(), entry.getValue());
                if ((to != null && held.time().isAfter(to)) || !reader.test(held)) {
                    return;
                }
                after = held.place();
            }
            if (page.size() < size) {
                return;
            }
        }
    }

    private static Held heldOf(Struct place, Struct value) {
        List<Header> headers = ((List<?>) requireNonNull(value.get("headers")))
                .stream()
                        .map(Struct.class::cast)
                        .map(header -> Header.of(requireNonNull(header.getString("name")), header.getBytes("value")))
                        .toList();
        return new Held(
                place,
                new TableRow(new byte[0], (Struct) value.get("values"), value.get("key")),
                headers,
                (Struct) requireNonNull(value.get("terms")),
                Objects.equals(value.get("matched"), true));
    }
}
