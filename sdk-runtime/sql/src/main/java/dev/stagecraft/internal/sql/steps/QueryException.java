package dev.stagecraft.internal.sql.steps;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is wrong with a query, and where. */
public final class QueryException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Pattern PLACE =
            Pattern.compile(" \\(at character (\\d{1,9})\\)$|,? at character (\\d{1,9})(?=, found)");

    private final int position;

    /** @param position the character of the query, from 1 */
    public QueryException(int position, String message) {
        super(message);
        this.position = position;
    }

    /**
     * Of a message that names a character of some text.
     *
     * @param inQuery gives the character of the query for one of that text
     */
    public static QueryException of(ConfigurationException problem, IntUnaryOperator inQuery) {
        String message = String.valueOf(problem.getMessage());
        Matcher place = PLACE.matcher(message);
        return place.find()
                ? new QueryException(
                        inQuery.applyAsInt(Integer.parseInt(requireNonNullElse(place.group(1), place.group(2)))),
                        place.replaceFirst(""))
                : new QueryException(inQuery.applyAsInt(1), message);
    }

    /** Runs a look-up that knows nothing of positions. */
    public static <T> T at(int position, Supplier<T> lookUp) {
        try {
            return lookUp.get();
        } catch (ConfigurationException e) {
            throw of(e, unused -> position);
        }
    }

    public int position() {
        return position;
    }
}
