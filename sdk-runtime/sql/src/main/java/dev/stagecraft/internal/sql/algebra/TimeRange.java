package dev.stagecraft.internal.sql.algebra;

import static java.util.stream.Collectors.toMap;

import dev.stagecraft.internal.sql.steps.Lag;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far apart in time the events of two streams can be, and still be joined.
 *
 * @param before how long before the left event the right one may be, in milliseconds
 */
public record TimeRange(long before, long after, long grace) {
    public static final TimeRange FOR_EVER = new TimeRange(-1, -1, 0);

    public static final Map<String, Long> MILLIS =
            Map.of("MILLISECOND", 1L, "SECOND", 1000L, "MINUTE", 60_000L, "HOUR", 3_600_000L, "DAY", 86_400_000L);

    private static final Pattern INTERVAL = Pattern.compile("INTERVAL '(-?\\d{1,9})' (\\w+?)S?");
    private static final Map<String, Long> UNITS = Stream.concat(
                    MILLIS.entrySet().stream(), Stream.of(Map.entry("WEEK", 604_800_000L)))
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    private static final int MOST_TERMS = 10;

    /** A column, and so many milliseconds more. */
    private record Shifted(Column column, long by) {}

    /** A range that holds every pair which meets the conditions; null if they leave an end open. */
    static @Nullable TimeRange within(List<Expr> conditions, Map<Column, Lag> left, Map<Column, Lag> right) {
        long before = Long.MAX_VALUE;
        long after = Long.MAX_VALUE;
        for (Expr condition : conditions) {
            for (List<Expr> pair : orderedPairsIn(condition)) {
                Shifted low = shifted(pair.get(0));
                Shifted high = shifted(pair.get(1));
                if (low != null && high != null) {
                    before = Math.min(before, mostAhead(low, left, high, right));
                    after = Math.min(after, mostAhead(low, right, high, left));
                }
            }
        }
        return before == Long.MAX_VALUE || after == Long.MAX_VALUE
                ? null
                : new TimeRange(Math.max(0, before), Math.max(0, after), 0);
    }

    /** Pairs of which the first is at most the second. */
    private static List<List<Expr>> orderedPairsIn(Expr condition) {
        List<Expr> sides = condition.operands();
        if (condition.form() == Expr.Form.BETWEEN) {
            return List.of(List.of(sides.get(1), sides.get(0)), List.of(sides.get(0), sides.get(2)));
        }
        return switch (condition.operator()) {
            case "<", "<=" -> List.of(sides);
            case ">", ">=" -> List.of(List.of(sides.get(1), sides.get(0)));
            case "=" -> List.of(sides, List.of(sides.get(1), sides.get(0)));
            default -> List.of();
        };
    }

    /** By how much the event of the low column can be later than that of the high one. */
    private static long mostAhead(Shifted low, Map<Column, Lag> ofLow, Shifted high, Map<Column, Lag> ofHigh) {
        Lag lowLag = ofLow.get(low.column);
        Lag highLag = ofHigh.get(high.column);
        return lowLag == null || highLag == null ? Long.MAX_VALUE : high.by - low.by + lowLag.most() - highLag.least();
    }

    private static @Nullable Shifted shifted(Expr expression) {
        Expr sum = expression.bare();
        List<Expr> terms = sum.form() == Expr.Form.SUM ? sum.operands() : List.of(sum);
        Column column = terms.get(0).bare().column();
        long by = 0;
        for (int i = 1; i < terms.size(); i++) {
            Matcher interval = INTERVAL.matcher(terms.get(i).asWord());
            Long unit = interval.matches() ? UNITS.get(interval.group(2)) : null;
            if (unit == null || i > MOST_TERMS) {
                return null;
            }
            by += (sum.words().get(i).contains("-") ? -unit : unit) * Long.parseLong(interval.group(1));
        }
        return column == null ? null : new Shifted(column, by);
    }

    void addTo(Map<String, Object> options) {
        if (equals(FOR_EVER)) {
            options.put("keepAll", true);
            return;
        }
        options.put("before", Window.spell(before));
        options.put("after", Window.spell(after));
        if (grace > 0) {
            options.put("grace", Window.spell(grace));
        }
    }
}
