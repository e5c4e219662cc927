package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.upperCase;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.Join;
import dev.stagecraft.internal.sql.algebra.Rows;
import dev.stagecraft.internal.sql.algebra.TimeRange;
import dev.stagecraft.internal.sql.algebra.Window;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import dev.stagecraft.internal.sql.syntax.QueryParser.ClauseContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SpanContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.WithinContext;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads {@code WINDOW}, {@code EMIT} and {@code WITHIN}. */
final class WindowClause {
    private static final long DAY = 86_400_000;
    private static final Map<String, String> SHORT_UNITS =
            Map.of("MS", "MILLISECOND", "S", "SECOND", "M", "MINUTE", "H", "HOUR", "D", "DAY");
    private static final String GRACE = "GRACE PERIOD";
    private static final Map<String, String> FORMS = Map.of(
            "TUMBLING", "TUMBLING (SIZE 1 DAY[, ZONE 'Europe/London'][, GRACE PERIOD 1 MINUTE])",
            "HOPPING", "HOPPING (SIZE 1 HOUR, ADVANCE BY 15 MINUTES[, ZONE 'Europe/London'][, GRACE PERIOD 1 MINUTE])",
            "SESSION", "SESSION (30 MINUTES[, GRACE PERIOD 1 MINUTE])");

    private WindowClause() {}

    static @Nullable Window of(
            @Nullable ClauseContext window, @Nullable ClauseContext emit, Rows rows, Dialect dialect) {
        String emits = emit != null ? upperCase(emit.getStop()) : dialect == Dialect.STAGECRAFT ? "" : "CHANGES";
        if (emit != null && !emits.equals("CHANGES") && !(emits.equals("FINAL") && window != null)) {
            throw new QueryException(position(emit), "expected EMIT CHANGES, or with a window EMIT FINAL");
        }
        if (window == null) {
            return null;
        }
        if (rows.kind() == Input.Kind.TABLE) {
            throw new QueryException(
                    position(window),
                    "a table's rows can change at any time, so no window of them ever closes; group by DATE_TRUNC of a column, or read FROM changes(name)");
        }
        String word = upperCase(window.NAME().getSymbol());
        String kind = Map.of("TUMBLE", "TUMBLING", "HOP", "HOPPING").getOrDefault(word, word);
        if (!FORMS.containsKey(kind)) {
            throw new QueryException(
                    position(window.NAME().getSymbol()),
                    "expected TUMBLING, HOPPING or SESSION, found "
                            + window.NAME().getText());
        }
        Map<String, SpanContext> spans = new HashMap<>();
        // Lenses tells its spans apart by their order.
        Iterator<String> inOrder =
                (kind.equals("SESSION") ? List.of("", GRACE) : List.of("SIZE", "ADVANCE BY")).iterator();
        window.span()
                .forEach(span -> spans.put(
                        window.BY() != null && labelOf(span).isEmpty() && inOrder.hasNext()
                                ? inOrder.next()
                                : labelOf(span),
                        span));
        // It only says how long ksqlDB answers queries of old windows.
        int ignored = dialect == Dialect.KSQL && spans.remove("RETENTION") != null ? 1 : 0;
        Set<String> required = Set.copyOf(
                kind.equals("SESSION")
                        ? List.of("")
                        : kind.equals("HOPPING") ? List.of("SIZE", "ADVANCE BY") : List.of("SIZE"));
        if (spans.size() + ignored < window.span().size()
                || !spans.keySet().containsAll(required)
                || !spans.keySet().stream()
                        .allMatch(label -> required.contains(label) || label.equals(GRACE) || label.equals("ZONE"))) {
            throw new QueryException(position(window), "expected WINDOW " + FORMS.get(kind));
        }
        Map<String, Object> options = new TreeMap<>();
        spans.forEach((label, span) -> {
            boolean isMonths = label.equals("SIZE") && monthsIn(span) > 0;
            String option = isMonths
                    ? "months"
                    : Map.of("", "gap", "SIZE", "window", "ADVANCE BY", "hop", GRACE, "grace")
                            .getOrDefault(label, "zone");
            options.put(
                    option,
                    isMonths
                            ? monthsIn(span)
                            : option.equals("zone") ? unquote(span.amount) : Window.spell(millisIn(span)));
        });
        requireSound(spans);
        if (emits.equals("CHANGES")) {
            options.put("emit", "updates");
            if (dialect != Dialect.STAGECRAFT) {
                options.putIfAbsent("grace", "1d");
            }
        }
        return new Window(
                options,
                emits.equals("CHANGES"),
                sinceStart(spans.get("SIZE"), spans.containsKey("ZONE")),
                kind.equals("SESSION") ? millisIn(requireNonNull(spans.get(""))) : 0,
                new Column("", Window.START),
                new Column("", Window.END));
    }

    private static void requireSound(Map<String, SpanContext> spans) {
        spans.forEach((label, span) -> {
            if (label.equals("ZONE")) {
                try {
                    ZoneId.of(unquote(span.amount));
                } catch (DateTimeException e) {
                    throw new QueryException(
                            position(span), "expected a zone such as 'Europe/London', found " + span.amount.getText());
                }
            } else if (!label.equals(GRACE) && amountIn(span) == 0) {
                throw new QueryException(position(span), "expected more than 0");
            } else if (label.equals("ADVANCE BY") && millisIn(span) > millisIn(requireNonNull(spans.get("SIZE")))) {
                throw new QueryException(position(span), "a window cannot advance by more than its size");
            }
        });
    }

    /** A result's time is its window's last millisecond. Days and months differ in length. */
    private static @Nullable Lag sinceStart(@Nullable SpanContext size, boolean hasZone) {
        if (size == null) {
            return null;
        }
        long months = monthsIn(size);
        long slack = hasZone ? DAY : 0;
        return months > 0
                ? new Lag(Math.max(0, months * 28 * DAY - 1 - slack), months * 31 * DAY + slack, true)
                : new Lag(Math.max(0, millisIn(size) - 1 - slack), millisIn(size) - 1 + slack, true);
    }

    static List<Field> fieldsOf(Window window) {
        return List.of(new Field(Window.START, window.start(), 1), new Field(Window.END, window.end(), 1));
    }

    static @Nullable TimeRange rangeOf(@Nullable WithinContext tree, Join.Type type, Dialect dialect) {
        if (tree == null || tree.FOREVER() != null) {
            return tree == null ? null : TimeRange.FOR_EVER;
        }
        if (!tree.range.stream().allMatch(span -> labelOf(span).isEmpty())
                || (tree.grace != null && !labelOf(tree.grace).equals(GRACE))) {
            throw new QueryException(
                    position(tree),
                    "expected WITHIN 15 MINUTES or WITHIN (0 MINUTES, 15 MINUTES), perhaps with GRACE PERIOD 1 MINUTE");
        }
        boolean hasTheirGrace = tree.grace == null && dialect != Dialect.STAGECRAFT;
        if (hasTheirGrace && type != Join.Type.INNER) {
            throw new QueryException(
                    position(tree),
                    "without a grace period, an outer join would give each event at once without its match, and again with it;"
                            + " Stagecraft waits, so say for how long, as in WITHIN 1 HOUR GRACE PERIOD 1 MINUTE");
        }
        return new TimeRange(
                millisIn(tree.range.get(0)),
                millisIn(tree.range.get(tree.range.size() - 1)),
                tree.grace != null
                        ? millisIn(tree.grace)
                        : hasTheirGrace ? Duration.ofDays(1).toMillis() : 0);
    }

    private static String labelOf(SpanContext span) {
        return span.labels.stream()
                .map(QuerySyntax::upperCase)
                .filter(word -> !word.equals("INTERVAL") && !word.equals("TIME"))
                .collect(joining(" "))
                .replace("GRACE BY", GRACE);
    }

    private static String unitOf(SpanContext span) {
        String unit = span.unit == null ? "" : upperCase(span.unit);
        return SHORT_UNITS.getOrDefault(unit, unit.replaceFirst("S$", ""));
    }

    /** 0 for another unit. */
    private static long monthsIn(SpanContext span) {
        return Map.of("MONTH", 1, "YEAR", 12).getOrDefault(unitOf(span), 0) * amountIn(span);
    }

    private static long millisIn(SpanContext span) {
        Long unit = TimeRange.MILLIS.get(unitOf(span));
        if (unit == null) {
            throw new QueryException(
                    position(span.amount),
                    "expected an amount of MILLISECONDS, SECONDS, MINUTES, HOURS or DAYS; a tumbling window can also have MONTHS or YEARS");
        }
        return amountIn(span) * unit;
    }

    private static long amountIn(SpanContext span) {
        String amount = unquote(span.amount);
        if (!amount.matches("\\d{1,8}")) {
            throw new QueryException(
                    position(span.amount), "expected a whole number of up to 8 digits, found " + span.amount.getText());
        }
        return Long.parseLong(amount);
    }
}
