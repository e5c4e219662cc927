package dev.stagecraft.stages.internal;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.Struct;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One item of an {@code orderBy}. */
public record OrderTerm(String subject, boolean descending) {
    private static final Pattern DIRECTION = Pattern.compile("(?i)\\s(asc|desc)$");
    private static final Set<Kind> UNORDERED = EnumSet.of(Kind.BYTES, Kind.ARRAY, Kind.MAP, Kind.STRUCT, Kind.JSON);

    public static OrderTerm parse(String text) {
        String term = text.strip();
        Matcher direction = DIRECTION.matcher(term);
        return direction.find()
                ? new OrderTerm(
                        term.substring(0, direction.start()).strip(),
                        direction.group(1).equalsIgnoreCase("desc"))
                : new OrderTerm(term, false);
    }

    /** @throws ConfigurationException if the subject is no expression over the input, or has no order */
    public AggregateCall.Order over(Input input) {
        if (subject.matches("(?is).*\\snulls\\s+(first|last)")) {
            throw new ConfigurationException(
                    "nulls always come last; to have them first, put a term such as \"x IS NULL desc\" before");
        }
        return checked(new AggregateCall.Order(input.compile(subject), descending));
    }

    /** @throws ConfigurationException if the term has no order */
    public static AggregateCall.Order checked(AggregateCall.Order order) {
        if (!hasOrder(order.term().getType())) {
            throw new ConfigurationException(
                    order.term() + " is " + order.term().getType() + ", which has no order");
        }
        return order;
    }

    public static boolean hasOrder(DataType type) {
        return !UNORDERED.contains(type.getKind());
    }

    /** For two values of one type that {@linkplain #hasOrder has an order}. */
    @SuppressWarnings("unchecked") // They are of one comparable class.
    public static int compare(Object one, Object other) {
        return ((Comparable<Object>) one).compareTo(other);
    }

    /** Nulls come last in either direction. */
    public Comparator<Struct> byColumn(int index) {
        Comparator<Object> ascending = OrderTerm::compare;
        return Comparator.comparing(
                row -> row.get(index), Comparator.nullsLast(descending ? ascending.reversed() : ascending));
    }
}
