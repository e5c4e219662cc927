package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the aggregates of a step, and the struct in which a group keeps them. */
final class Totals {
    /** Stands for the window of totals that have none. */
    static final Instant FOR_EVER = Instant.EPOCH;

    private final Map<String, Measure> measures = new LinkedHashMap<>();
    private final List<Measure> distinct;
    private final List<ValueBag> values;
    private final EventSpec stored;

    Totals(Map<String, Measure> named) {
        Map<String, Measure> byText = new LinkedHashMap<>();
        named.forEach(
                (name, measure) -> measures.put(name, byText.computeIfAbsent(measure.toString(), text -> measure)));
        this.distinct = List.copyOf(byText.values());
        this.values = distinct.stream()
                .flatMap(measure -> Stream.ofNullable(measure.values()))
                .toList();
        this.stored = EventSpec.of(distinct.stream()
                .map(measure -> AttrSpec.of(measure.toString(), measure.storedType()))
                .toList());
    }

    /** The totals, or null after each problem has gone to {@code problems} with its option. */
    static @Nullable Totals of(StageContext context, BiConsumer<String, String> problems) {
        Aggregate.Options options = context.options(Aggregate.Options.class);
        Map<String, AggregateCall> calls = options.aggregates();
        Measure.Use use = context.input().kind() == Input.Kind.TABLE
                ? Measure.Use.TABLE
                : Windows.mergeParts(options.windowing(), options.emit() == Aggregate.Emit.UPDATES)
                        ? Measure.Use.PARTS
                        : Measure.Use.STREAM;
        Map<String, Measure> measures = new LinkedHashMap<>();
        calls.forEach((name, call) -> {
            try {
                if (call.getFilter() != null && call.getFilter().getType().getKind() != DataType.Kind.BOOLEAN) {
                    throw new ConfigurationException("expected a condition, but " + call.getFilter() + " is "
                            + call.getFilter().getType());
                }
                measures.put(name, Measure.of(call, use, context));
            } catch (ConfigurationException e) {
                problems.accept("aggregates." + name, String.valueOf(e.getMessage()));
            }
        });
        return measures.size() == calls.size() ? new Totals(measures) : null;
    }

    /** For options that have passed planning. */
    static Totals of(StageContext context) {
        return requireNonNull(of(context, (option, problem) -> {}));
    }

    void declareValues(PlanContext plan, @Nullable Duration expiry) {
        values.forEach(bag -> bag.declare(plan, expiry));
    }

    void openValues(ProcessorContext context) {
        values.forEach(bag -> bag.open(context));
    }

    void clearValues(Instant window) {
        values.forEach(bag -> bag.clear(window));
    }

    void keepValuesAlive() {
        values.forEach(ValueBag::keepAlive);
    }

    DataType storedType() {
        return DataType.struct(stored);
    }

    /** Some fields, and then the totals. */
    EventSpec storedWith(String fields) {
        List<AttrSpec> attrs = new ArrayList<>(EventSpec.parse(fields).getAttrs());
        attrs.add(AttrSpec.of("totals", storedType()));
        return EventSpec.of(attrs);
    }

    /** The totals in a struct of {@link #storedWith}. */
    static Struct in(Struct stored) {
        return (Struct) requireNonNull(stored.get("totals"));
    }

    Struct none() {
        return Struct.of(stored, new Object[distinct.size()]);
    }

    /** Bytes that sort events by their time, and then by how many came before them. */
    static byte[] placeOf(Event event, long earlier) {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(event.getTime() ^ Long.MIN_VALUE)
                .putLong(earlier)
                .array();
    }

    List<AttrSpec> attributes() {
        return measures.entrySet().stream()
                .map(measure -> AttrSpec.of(measure.getKey(), measure.getValue().resultType()))
                .toList();
    }

    /** One sample for each aggregate, or null where an event does not count. */
    EventSpec samplesSpec() {
        return EventSpec.of(distinct.stream()
                .map(measure -> AttrSpec.of(measure.toString(), DataType.struct(measure.sampleSpec)))
                .toList());
    }

    /** Those that the samples are made with. */
    List<Expression> expressions() {
        return distinct.stream()
                .map(measure -> measure.call)
                .flatMap(call -> Stream.of(
                                Stream.ofNullable(call.getArgument()),
                                Stream.ofNullable(call.getFilter()),
                                call.getOrderBy().stream().map(AggregateCall.Order::term))
                        .flatMap(each -> each))
                .toList();
    }

    List<@Nullable Struct> samplesOf(Event event) {
        List<@Nullable Struct> samples = new ArrayList<>(distinct.size());
        for (Measure measure : distinct) {
            samples.add(measure.sampleOf(event));
        }
        return samples;
    }

    /**
     * @param before null for a group's first event
     * @param row what breaks ties, such as the id of a table's row; null to go by arrival
     */
    Struct add(@Nullable Struct before, List<@Nullable Struct> samples, byte @Nullable [] row, Instant window) {
        @Nullable Object[] after = new Object[distinct.size()];
        Arrays.setAll(after, i -> {
            Object kept = before == null ? null : before.get(i);
            Struct sample = samples.get(i);
            return sample == null ? kept : distinct.get(i).add(kept, sample, row, window);
        });
        return Struct.of(stored, after);
    }

    Struct remove(Struct before, List<@Nullable Struct> samples, byte[] row) {
        @Nullable Object[] after = new Object[distinct.size()];
        Arrays.setAll(after, i -> {
            Struct sample = samples.get(i);
            return sample == null
                    ? before.get(i)
                    : distinct.get(i).remove(requireNonNull(before.get(i)), sample, row, FOR_EVER);
        });
        return Struct.of(stored, after);
    }

    /** Adds the totals of a part of a window, or with the sign -1 takes them out again. */
    Struct merge(Struct before, Instant window, Struct part, Instant partId, int sign) {
        @Nullable Object[] after = new Object[distinct.size()];
        Arrays.setAll(after, i -> {
            Object ofPart = part.get(i);
            return ofPart == null ? before.get(i) : distinct.get(i).merge(before.get(i), window, ofPart, partId, sign);
        });
        return Struct.of(stored, after);
    }

    Event write(Struct totals, Instant window, EventBuilder event) {
        measures.forEach(
                (name, measure) -> event.set(name, measure.result(totals.get(distinct.indexOf(measure)), window)));
        return event.build();
    }
}
