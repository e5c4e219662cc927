package dev.stagecraft.internal.sql.algebra;

/** One term of {@code ORDER BY}. */
public record Order(Expr term, boolean descending, boolean nullsFirst) {
    public Order with(Expr other) {
        return new Order(other, descending, nullsFirst);
    }
}
