package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.values.Values;
import org.jspecify.annotations.Nullable;

/**
 * What encloses a cell.
 *
 * @param mark no byte equals it where cells have no quotes
 * @param isStated whether the user has said so, which settles any doubt
 */
public record CsvQuote(int mark, boolean isStated) {
    public static final CsvQuote UNSTATED = new CsvQuote('"', false);
    static final CsvQuote NONE = new CsvQuote(Integer.MAX_VALUE, true);

    /** @param option null if it is not given */
    public static CsvQuote named(@Nullable String option) {
        if (option == null || option.equalsIgnoreCase("none")) {
            return option == null ? UNSTATED : NONE;
        }
        if (!option.matches("[\\p{Punct}&&[^,;|]]")) {
            throw new ConfigurationException(
                    "expected none, or one punctuation mark that is no separator, found " + Values.describe(option));
        }
        return new CsvQuote(option.charAt(0), true);
    }
}
