package dev.stagecraft.internal.sql.algebra;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A condition that two values are equal, of which each reads one side alone.
 *
 * @param nullsMatch as with {@code IS NOT DISTINCT FROM}
 */
public record Equality(Expr left, Expr right, boolean nullsMatch) {
    public static final String NULL_SAFE = "IS NOT DISTINCT FROM";

    /** Null for any other condition. */
    public static @Nullable Equality in(Expr condition, Predicate<Column> isLeft) {
        if (!condition.operator().equals("=") && !condition.operator().equals(NULL_SAFE)) {
            return null;
        }
        for (int first = 0; first < 2; first++) {
            Expr left = condition.operands().get(first).bare();
            Expr right = condition.operands().get(1 - first).bare();
            if (!left.columns().isEmpty()
                    && !right.columns().isEmpty()
                    && left.columns().stream().allMatch(isLeft)
                    && right.columns().stream().noneMatch(isLeft)) {
                return new Equality(left, right, condition.operator().equals(NULL_SAFE));
            }
        }
        return null;
    }
}
