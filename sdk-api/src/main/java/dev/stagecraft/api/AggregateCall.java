package dev.stagecraft.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate function over a stage's input, as the type of an option: {@code name([DISTINCT] argument [ORDER BY term
 * [DESC], ...]) [FILTER (WHERE condition)]}. The host implements this interface, and it may grow.
 */
public interface AggregateCall {
    /** One term of {@code ORDER BY}. */
    record Order(Expression term, boolean descending) {}

    /** The function's name, in lower case. */
    String getName();

    /** Whether equal values count once. */
    boolean isDistinct();

    /** Null for {@code *}. */
    @Nullable
    Expression getArgument();

    /** None where the call has no {@code ORDER BY}. */
    List<Order> getOrderBy();

    /** Null where the call has no {@code FILTER}. */
    @Nullable
    Expression getFilter();

    /** A plugin's function of this name, whose class has the annotation {@link Aggregator}; null if there is none. */
    @Nullable
    AggregateFunction getFunction();
}
