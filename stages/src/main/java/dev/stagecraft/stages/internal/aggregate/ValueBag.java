package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.SortedState;
import dev.stagecraft.api.StateOptions;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.Expressions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values behind one aggregate of the group in hand, by window and then in an order, each with how often it is there. */
final class ValueBag {
    private static final int PAGE = 256;

    /** Longer than lies between the writes of one event, so that the values never go before their totals. */
    private static final Duration OUTLIVES_TOTALS_BY = Duration.ofMinutes(1);

    /** A value, its place and its count. */
    record Held(Struct place, @Nullable Object value, long count) {}

    private final String name;
    private final EventSpec place;
    private final Set<String> descending;
    private final EventSpec content;

    private @Nullable SortedState<Struct, Struct> state;

    /** @param terms what the values are told apart and ordered by */
    ValueBag(String call, List<AttrSpec> terms, Set<String> descending, DataType value) {
        this.name = "values of " + call;
        this.place = Expressions.allNullable(
                Stream.concat(Stream.of(AttrSpec.of("(window)", DataType.TIMESTAMP)), terms.stream())
                        .toList());
        this.descending = descending;
        this.content = EventSpec.of(
                List.of(AttrSpec.of("value", value.withNullable(true)), AttrSpec.of("count", DataType.LONG)));
    }

    void declare(PlanContext plan, @Nullable Duration expiry) {
        StateOptions options = plan.sortedState(name, DataType.struct(place), descending, DataType.struct(content));
        if (expiry != null) {
            options.expireAfter(expiry.plus(OUTLIVES_TOTALS_BY));
        }
    }

    void open(ProcessorContext context) {
        state = context.sortedState(name, Struct.class, Struct.class);
    }

    /** Gives how often the value is there now. */
    long count(Instant window, List<@Nullable Object> terms, @Nullable Object value, long by) {
        Struct where = placeOf(window, terms);
        Struct held = state().get(where);
        long count = (held == null ? 0 : requireNonNull(held.getLong("count"))) + by;
        if (count > 0) {
            state().put(where, Struct.of(content, value, count));
        } else {
            state().remove(where);
        }
        return count;
    }

    /** Whether a window has a value that comes later in the order. */
    boolean holdsAnyAfter(Instant window, List<@Nullable Object> terms) {
        List<Map.Entry<Struct, Struct>> next = state().after(placeOf(window, terms), 1);
        return !next.isEmpty() && window.equals(next.get(0).getKey().get(0));
    }

    /** The first values of a window, a page at a time. */
    void read(Instant window, long most, Consumer<Held> reader) {
        // Nulls come last, so this is after all of any earlier window.
        Struct from = placeOf(window.minusNanos(1), List.of());
        for (long left = most; left > 0; left -= PAGE) {
            List<Map.Entry<Struct, Struct>> page = state().after(from, (int) Math.min(left, PAGE));
            for (Map.Entry<Struct, Struct> entry : page) {
                from = entry.getKey();
                if (!window.equals(from.get(0))) {
                    return;
                }
                reader.accept(new Held(
                        from,
                        entry.getValue().get(0),
                        requireNonNull(entry.getValue().getLong("count"))));
            }
            if (page.size() < PAGE) {
                return;
            }
        }
    }

    /** Adds one window's values to another's, or with the sign -1 takes them out. */
    void merge(Instant window, Instant part, int sign) {
        read(
                part,
                Long.MAX_VALUE,
                held -> count(
                        window,
                        IntStream.range(1, place.getNoAttrs())
                                .<@Nullable Object>mapToObj(held.place()::get)
                                .toList(),
                        held.value(),
                        sign * held.count()));
    }

    void remove(Held held) {
        state().remove(held.place());
    }

    void clear(Instant window) {
        read(window, Long.MAX_VALUE, this::remove);
    }

    /** Puts off the expiry, for an event that adds no value. The entry is in no window. */
    void keepAlive() {
        state().put(placeOf(null, List.of()), Struct.of(content, null, 0L));
    }

    /** Terms that are left out are null. */
    private Struct placeOf(@Nullable Instant window, List<@Nullable Object> terms) {
        @Nullable Object[] fields = new Object[place.getNoAttrs()];
        fields[0] = window;
        for (int i = 0; i < terms.size(); i++) {
            fields[i + 1] = terms.get(i);
        }
        return Struct.of(place, fields);
    }

    private SortedState<Struct, Struct> state() {
        return requireNonNull(state);
    }
}
