package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.stages.internal.jdbc.ColumnDefinition.Generation;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The column that one attribute is written to.
 *
 * @param limits see {@link Dialect#limitsOf}
 */
record TargetColumn(AttrSpec attr, ColumnCodec codec, Generation generation, Consumer<@Nullable Object> limits) {
    DatabaseColumn column() {
        return codec.column;
    }

    String name() {
        return column().name();
    }

    boolean isComputed() {
        return generation == Generation.COMPUTED;
    }

    /** Whether a row keeps the value that it was inserted with. */
    boolean isFixed() {
        return generation == Generation.ALWAYS;
    }

    /** Whether the database numbers a row that comes without a value. */
    boolean isIdentity() {
        return generation == Generation.ALWAYS || generation == Generation.BY_DEFAULT;
    }

    /** Why none of the attribute's values could be written. */
    Optional<String> obstacle(PlanContext plan) {
        return isComputed() || codec.fits(plan)
                ? Optional.empty()
                : Optional.of("the column " + name() + " is " + column().typeName() + ", which cannot hold " + attr);
    }

    /** @throws BadValueException if the column would lose something of it */
    @Nullable
    Object convert(@Nullable Object value) {
        try {
            Object encoded = value == null ? null : codec.encode(value);
            limits.accept(encoded);
            return encoded;
        } catch (BadValueException e) {
            throw e.inField(attr.getName());
        }
    }
}
