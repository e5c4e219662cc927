package dev.stagecraft.internal.expressions;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call of an aggregate function, with the expressions within it compiled. */
record CompiledCall(
        String name,
        boolean distinct,
        @Nullable Expression argument,
        List<AggregateCall.Order> orderBy,
        @Nullable Expression filter,
        @Nullable AggregateFunction function)
        implements AggregateCall {
    @Override
    public String getName() {
        return name;
    }

    @Override
    public boolean isDistinct() {
        return distinct;
    }

    @Override
    public @Nullable Expression getArgument() {
        return argument;
    }

    @Override
    public List<AggregateCall.Order> getOrderBy() {
        return orderBy;
    }

    @Override
    public @Nullable Expression getFilter() {
        return filter;
    }

    @Override
    public @Nullable AggregateFunction getFunction() {
        return function;
    }
}
