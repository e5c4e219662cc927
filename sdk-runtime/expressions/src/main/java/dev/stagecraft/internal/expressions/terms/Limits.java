package dev.stagecraft.internal.expressions.terms;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.formats.values.Json;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How large an expression, and what it makes, may be. */
public final class Limits {
    public static final int EXPRESSION_LENGTH = 1_000_000;
    public static final int PATTERN_LENGTH = 4_000;
    public static final int TIME_PATTERN_LENGTH = 200;

    private Limits() {}

    public static void checkDepth(int depth, int position) {
        if (depth > Limit.EXPRESSION_DEPTH.value()) {
            throw Problems.at(position, Limit.EXPRESSION_DEPTH.refusal("the expression is nested more than %s deep"));
        }
    }

    /** A value as JSON, which is given up as soon as it is too long. */
    public static String json(@Nullable Object value) {
        StringBuilder json = new StringBuilder();
        Writer bounded = new Writer() {
            @Override
            public void write(char[] piece, int offset, int length) {
                checkGenerated(json.append(piece, offset, length).length());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        try {
            Json.write(value, bounded);
        } catch (BadValueException e) {
            // The whole is too long, and not the part that happened to be last.
            checkGenerated(json.length());
            throw e;
        }
        return json.toString();
    }

    public static <T extends @Nullable Object> void add(List<T> result, T element) {
        checkElements(result.size() + 1L);
        result.add(element);
    }

    public static void checkElements(long count) {
        Limit.ITEMS.check(count, "the result would have more than %s elements");
    }

    public static void append(StringBuilder result, CharSequence more) {
        checkGenerated((double) result.length() + more.length());
        result.append(more);
    }

    /** Called with the length that a result would have, before it is made. */
    public static void checkGenerated(double length) {
        Limit.TEXT_LENGTH.check((long) length, "the result would be longer than the limit of %s characters");
    }
}
