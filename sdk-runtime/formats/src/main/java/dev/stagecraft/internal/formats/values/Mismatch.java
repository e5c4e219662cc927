package dev.stagecraft.internal.formats.values;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Words the error for a value of the wrong kind. */
public final class Mismatch {
    private Mismatch() {}

    public static BadValueException of(String expected, @Nullable Object found) {
        return new BadValueException("expected " + expected + ", found " + Values.describe(found));
    }

    public static BadValueException of(String expected, @Nullable Object found, String advice) {
        return new BadValueException(of(expected, found).getProblem() + "; " + advice);
    }

    public static BadValueException missing(String field, String expected) {
        return new BadValueException(field, "expected " + expected + ", but the field is missing");
    }

    public static BadValueException absent(String attribute) {
        return new BadValueException(
                attribute,
                "the change did not capture this attribute; set whenAbsent to null or omit to write the event anyway");
    }

    /** A type without its members, which can run to pages. */
    public static String nameOf(DataType type) {
        return TypeRules.isContainer(type.getKind())
                ? type.getKind().name().toLowerCase(Locale.ROOT)
                : type.withNullable(true).toString();
    }
}
