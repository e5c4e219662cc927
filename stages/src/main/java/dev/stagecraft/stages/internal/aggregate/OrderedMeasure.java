package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.OrderTerm;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that is the first of its values in an order, or all of them. Ties go by a table's keys, and in a stream by
 * arrival. Its total is the number of samples.
 */
final class OrderedMeasure extends Measure {
    static final int ALL = Integer.MAX_VALUE;

    private static final int LONGEST_ARRAY = 100_000;
    private static final String TIE = "tie";

    private final boolean isArray;

    /** Whether the value is its own order, so that equal ones are one entry. */
    private final boolean isByValue;

    /** Where no value is taken back on its own, only the first few can ever matter. */
    private final int keeps;

    private final ValueBag values;

    OrderedMeasure(AggregateCall call, int keeps) {
        super(call);
        Expression argument = requireNonNull(call.getArgument());
        boolean isExtreme = call.getName().equals("min") || call.getName().equals("max");
        this.isArray = call.getName().equals("array_agg");
        this.isByValue = isExtreme || call.isDistinct();
        this.keeps = keeps;
        if (isExtreme) {
            OrderTerm.checked(new AggregateCall.Order(argument, false));
        }
        if (isExtreme ? !call.getOrderBy().isEmpty() : call.isDistinct() && !isArray) {
            throw new ConfigurationException(call.getName() + " takes no " + (isExtreme ? "ORDER BY" : "DISTINCT"));
        }
        if (isByValue && call.getOrderBy().stream().anyMatch(order -> !dependsOnlyOn(argument, order.term()))) {
            throw new ConfigurationException("with DISTINCT, the values can only be ordered by themselves");
        }
        boolean backwards = call.getName().equals("max") || call.getName().equals("last");
        List<AttrSpec> terms = new ArrayList<>(sampleSpec.getAttrs().subList(1, sampleSpec.getNoAttrs()));
        terms.add(isByValue ? sampleSpec.getAttr(0) : AttrSpec.of(TIE, DataType.BYTES));
        Set<String> descending = IntStream.range(0, terms.size())
                .filter(i -> backwards
                        != (i < call.getOrderBy().size()
                                && call.getOrderBy().get(i).descending()))
                .mapToObj(i -> terms.get(i).getName())
                .collect(toSet());
        this.values = new ValueBag(
                isArray && keeps != ALL ? "the first " + keeps + " of " + this : toString(),
                terms,
                descending,
                argument.getType());
    }

    private static boolean dependsOnlyOn(Expression value, Expression term) {
        return spellingOf(term).equals(spellingOf(value))
                || Stream.of(value + " IS NULL", "(" + value + ") IS NULL").anyMatch(term.toString()::equalsIgnoreCase);
    }

    @Override
    DataType storedType() {
        return DataType.LONG;
    }

    @Override
    DataType resultType() {
        DataType value = requireNonNull(call.getArgument()).getType();
        return (isArray ? DataType.array(value) : value).withNullable(true);
    }

    @Override
    ValueBag values() {
        return values;
    }

    @Override
    Object add(@Nullable Object kept, Struct sample, byte @Nullable [] row, Instant window) {
        long count = kept == null ? 1 : (Long) kept + 1;
        List<@Nullable Object> terms = termsOf(
                sample,
                row != null
                        ? row
                        : ByteBuffer.allocate(Long.BYTES).putLong(count).array());
        boolean isFull = keeps != ALL && count > keeps;
        if (isFull && !values.holdsAnyAfter(window, terms)) {
            return count;
        }
        values.count(window, terms, sample.get(0), 1);
        if (isFull) {
            // Two sessions may just have become one.
            first(window, 2 * keeps + 1).stream().skip(keeps).forEach(values::remove);
        }
        return count;
    }

    @Override
    @Nullable
    Object remove(Object kept, Struct sample, byte[] row, Instant window) {
        values.count(window, termsOf(sample, row), sample.get(0), -1);
        return (Long) kept == 1 ? null : (Object) ((Long) kept - 1);
    }

    @Override
    @Nullable
    Object merge(@Nullable Object kept, Instant window, Object part, Instant partId, int sign) {
        values.merge(window, partId, sign);
        long count = (Long) requireNonNullElse(kept, 0L) + sign * (Long) part;
        return count == 0 ? null : (Object) count;
    }

    private List<@Nullable Object> termsOf(Struct sample, byte[] tie) {
        List<@Nullable Object> terms = new ArrayList<>(sampleSpec.getNoAttrs());
        for (int i = 1; i < sampleSpec.getNoAttrs(); i++) {
            terms.add(sample.get(i));
        }
        terms.add(isByValue ? sample.get(0) : tie);
        return terms;
    }

    @Override
    @Nullable
    Object result(@Nullable Object kept, Instant window) {
        if (kept == null) {
            return null;
        }
        List<@Nullable Object> found = first(window, isArray ? Math.min(keeps, LONGEST_ARRAY + 1) : 1).stream()
                .map(ValueBag.Held::value)
                .toList();
        if (found.size() > LONGEST_ARRAY) {
            throw new BadValueException(toString(), "an array holds at most " + LONGEST_ARRAY + " values");
        }
        return isArray ? found : found.get(0);
    }

    private List<ValueBag.Held> first(Instant window, int most) {
        List<ValueBag.Held> found = new ArrayList<>();
        values.read(window, most, found::add);
        return found;
    }
}
