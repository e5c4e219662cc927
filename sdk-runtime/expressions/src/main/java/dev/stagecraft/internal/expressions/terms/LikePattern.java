package dev.stagecraft.internal.expressions.terms;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.internal.values.Values;
import java.util.stream.IntStream;

/** A pattern of {@code LIKE}. Matching takes at most the text's length times the pattern's. */
final class LikePattern {
    static final int NO_ESCAPE = -1;
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    private final int[] symbols;
    private final boolean ignoreCase;

    LikePattern(String pattern, int escape, boolean ignoreCase) {
        this.ignoreCase = ignoreCase;
        IntStream.Builder parsed = IntStream.builder();
        boolean escaped = false;
        for (int character : pattern.codePoints().toArray()) {
            if (escaped) {
                if (character != '%' && character != '_' && character != escape) {
                    throw strayEscape(pattern);
                }
                parsed.add(fold(character));
            } else if (character != escape) {
                parsed.add(character == '%' ? ANY_RUN : character == '_' ? ANY_ONE : fold(character));
            }
            escaped = !escaped && character == escape;
        }
        if (escaped) {
            throw strayEscape(pattern);
        }
        this.symbols = parsed.build().toArray();
    }

    boolean matches(String text) {
        int symbol = 0;
        int offset = 0;
        // Only the latest % ever needs to take more: whatever an earlier one could take, it can too.
        int afterRun = -1;
        int runEnd = 0;
        while (offset < text.length()) {
            int character = text.codePointAt(offset);
            if (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
                afterRun = ++symbol;
                runEnd = offset;
            } else if (symbol < symbols.length && (symbols[symbol] == ANY_ONE || symbols[symbol] == fold(character))) {
                symbol++;
                offset += Character.charCount(character);
            } else if (afterRun >= 0) {
                runEnd += Character.charCount(text.codePointAt(runEnd));
                symbol = afterRun;
                offset = runEnd;
            } else {
                return false;
            }
        }
        while (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
            symbol++;
        }
        return symbol == symbols.length;
    }

    private int fold(int character) {
        return ignoreCase ? Character.toLowerCase(Character.toUpperCase(character)) : character;
    }

    private static BadValueException strayEscape(String pattern) {
        return new BadValueException(
                "expected %, _ or itself after each escape character, found " + Values.describe(pattern));
    }
}
