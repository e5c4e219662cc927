package dev.stagecraft.internal.sql.algebra;

import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Relation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code ROW_NUMBER()} and {@code LIMIT}. Only the first rows are ever numbered, so a condition has to bound the number. */
public final class Ranking extends Rows {
    private static final Map<String, String> MIRRORED = Map.of(">", "<", ">=", "<=", "=", "=");

    /**
     * All but its input and limit.
     *
     * @param window where it ranks the events of windows of its own
     */
    public record Race(
            List<Expr> by,
            List<Order> order,
            Column rank,
            @Nullable Window window,
            String alias,
            int position) {}

    private final Rows input;
    private final Race race;
    private final long limit;

    /** @param limit {@link Long#MAX_VALUE} until a condition gives one */
    public Ranking(Rows input, Race race, long limit) {
        super(List.of(input));
        requireNoChanges(input, "ranking", race.position);
        this.input = input;
        this.race = race;
        this.limit = limit;
    }

    public Column rank() {
        return race.rank;
    }

    @Override
    Input.Kind findKind() {
        return race.window != null || input.isTimeFixedBy(race.by) ? Input.Kind.STREAM : Input.Kind.TABLE;
    }

    @Override
    Map<Column, Lag> findTimes() {
        if (race.window != null) {
            return race.window.times();
        }
        Map<Column, Lag> times = new HashMap<>(input.times());
        // The time is rounded down to a millisecond.
        times.replaceAll((column, lag) -> new Lag(lag.least() - 1, lag.most(), lag.fixesTime()));
        return times;
    }

    @Override
    Stream<Column> findColumns() {
        return Stream.of(input.columns(), Set.of(race.rank), windowAttributes().keySet())
                .flatMap(Set::stream);
    }

    private Map<Column, String> windowAttributes() {
        return race.window == null ? Map.of() : race.window.attributes();
    }

    @Override
    Stream<Expr> expressions(Predicate<Column> isNeeded) {
        return Stream.concat(race.by.stream(), race.order.stream().map(Order::term));
    }

    @Override
    @Nullable
    Rows absorb(Expr condition) {
        if (race.by.stream().map(part -> part.bare().column()).toList().containsAll(condition.columns())) {
            return new Ranking(input.where(condition), race, limit);
        }
        List<Expr> sides = condition.operands();
        boolean isBetween = condition.form() == Expr.Form.BETWEEN;
        if (!isBetween && condition.form() != Expr.Form.COMPARISON) {
            return null;
        }
        boolean isMirrored = !isBetween && race.rank.equals(sides.get(1).bare().column());
        String operator = isBetween
                ? "BETWEEN"
                : isMirrored ? MIRRORED.getOrDefault(condition.operator(), "") : condition.operator();
        String bound = sides.get(isBetween ? 2 : isMirrored ? 0 : 1).asWord();
        if (!race.rank.equals(sides.get(isMirrored ? 1 : 0).bare().column())
                || !bound.matches("\\d{1,18}")
                || !Set.of("BETWEEN", "<", "<=", "=").contains(operator)) {
            return null;
        }
        long last = Long.parseLong(bound) - (operator.equals("<") ? 1 : 0);
        Ranking bounded = new Ranking(input, race, Math.max(1, Math.min(limit, last)));
        // Where the limit says it all, a row that only changes its place need not be sent again.
        return last >= 1 && (operator.startsWith("<") || (operator.equals("=") && last == 1))
                ? bounded
                : Filter.of(bounded, condition);
    }

    @Override
    Output emit(Set<Column> needed, Emitter steps) {
        if (limit == Long.MAX_VALUE) {
            throw new QueryException(
                    race.position,
                    "ROW_NUMBER() needs a bound, or one change would renumber every row;"
                            + " read it in an outer query that has a condition such as WHERE place <= 3");
        }
        Set<Column> read = neededOf(input, needed);
        Output given = input.emit(read, steps);
        Set<String> avoided = new HashSet<>(windowAttributes().values());
        if (input.kind() == Input.Kind.STREAM) {
            avoided.addAll(given.rest());
        }
        Output rows = given.only(read, avoided, "before-top-" + race.alias, race.position);
        Map<Column, String> added = new HashMap<>(windowAttributes());
        Map<String, Object> options = new LinkedHashMap<>();
        options.put("by", race.by.stream().map(rows::text).toList());
        options.put("orderBy", rows.terms(race.order));
        options.put("limit", limit);
        if (needed.contains(race.rank)) {
            options.put("rank", added.computeIfAbsent(race.rank, new FreeNames(rows.attributes())::takeFor));
        }
        if (kind() == Input.Kind.STREAM) {
            options.putAll(race.window == null ? Map.of("window", Window.INSTANT) : race.window.options());
        }
        Relation first = steps.add("top-" + race.alias, "top", rows.relation(), options, race.position);
        return Output.of(first, added, steps).with(rows.values());
    }
}
