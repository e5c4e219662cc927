package dev.stagecraft.stages.internal.aggregate;

import dev.stagecraft.api.DataType;
import org.jspecify.annotations.Nullable;

/** Folds values that are not null into one that is kept, which is null until there has been a value. */
interface Fold {
    DataType storedType();

    DataType resultType();

    Object add(@Nullable Object kept, Object value);

    /** Null if it cannot take this value back, or that was the last. */
    @Nullable
    Object remove(Object kept, Object value);

    /** Adds what was kept of other values, or with the sign -1 takes it out. Only counts and exact sums can. */
    default @Nullable Object merge(@Nullable Object kept, Object other, int sign) {
        throw new IllegalStateException("its values must be kept");
    }

    @Nullable
    Object result(@Nullable Object kept);
}
