package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.values.Values;
import org.jspecify.annotations.Nullable;

/**
 * How a table's cells are quoted, escaped and marked as null. What the user has stated is believed. What is unstated is
 * as in RFC 4180, until a cell casts {@linkplain CsvDoubts doubt} on it.
 *
 * @param quote a character, or {@link #NONE}
 * @param escape a character, or {@link #NONE}
 * @param nullMarker as the user gave it, where {@code none} says that there is no marker
 */
public record CsvSyntax(
        int quote,
        boolean statesQuote,
        int escape,
        boolean statesEscape,
        @Nullable String nullMarker) {
    /** Equals no character and no byte. */
    static final int NONE = Integer.MAX_VALUE;

    public static final CsvSyntax UNSTATED = new CsvSyntax('"', false, NONE, false, null);

    /** Takes the options as users write them, each null if it is not given. */
    public static CsvSyntax of(@Nullable String quote, @Nullable String escape, @Nullable String nullMarker) {
        int quoteMark = quote == null ? '"' : markOf("quote", quote);
        int escapeMark = escape == null ? NONE : markOf("escape", escape);
        // A quote that escapes itself is the doubled quote, which is always read.
        return new CsvSyntax(
                quoteMark, quote != null, escapeMark == quoteMark ? NONE : escapeMark, escape != null, nullMarker);
    }

    private static int markOf(String option, String value) {
        if (value.equalsIgnoreCase("none")) {
            return NONE;
        }
        if (!value.matches("[\\p{Punct}&&[^,;|]]")) {
            throw new ConfigurationException(
                    "expected none as the %s, or one punctuation mark that is no separator, found %s"
                            .formatted(option, Values.describe(value)));
        }
        return value.charAt(0);
    }

    /** Whether escapes do the work of quotes, as in the text formats of PostgreSQL, MySQL and Hive. */
    boolean isEscapedText() {
        return quote == NONE && escape != NONE;
    }

    /** Whether null has a spelling of its own, so that an empty cell is empty text unless it is that spelling. */
    public boolean marksNulls() {
        return nullMarker == null ? isEscapedText() : !nullMarker.equals("none");
    }

    boolean isNull(CsvField field) {
        return !field.quoted()
                && marksNulls()
                && field.written().equals(nullMarker == null ? (char) escape + "N" : nullMarker);
    }
}
