package dev.stagecraft.internal.sql.algebra;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate function.
 *
 * @param argument null for {@code *}
 */
public record Call(
        String name,
        boolean distinct,
        @Nullable Expr argument,
        List<Order> order,
        @Nullable Expr filter) {
    public static Call of(String name, @Nullable Expr argument) {
        return new Call(name, false, argument, List.of(), null);
    }

    Stream<Expr> expressions() {
        return Stream.of(Stream.ofNullable(argument), order.stream().map(Order::term), Stream.ofNullable(filter))
                .flatMap(each -> each);
    }

    String text(Output input) {
        return name + "(" + (distinct ? "DISTINCT " : "") + (argument == null ? "*" : input.text(argument))
                + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", input.terms(order))) + ")"
                + (filter == null ? "" : " FILTER (WHERE " + input.condition(filter) + ")");
    }
}
