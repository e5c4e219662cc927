package dev.stagecraft.internal.sql.algebra;

import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.Step;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code GROUP BY}, and {@code DISTINCT}. A stream gives a table unless its groups end: in a window, or with one time. */
public final class Aggregation extends Rows {
    /**
     * All but its input and conditions.
     *
     * @param alias of the query that it is in
     */
    public record Groups(
            Map<Column, Expr> keys,
            Map<Column, Call> calls,
            @Nullable Window window,
            String alias,
            int position) {}

    private final Rows input;
    private final Groups groups;

    /** Only for a window that gives updates. */
    private final List<Expr> having;

    private Aggregation(Rows input, Groups groups, List<Expr> having) {
        super(List.of(input));
        this.input = input;
        this.groups = groups;
        this.having = having;
    }

    public static Rows of(Rows input, Groups groups) {
        requireNoChanges(input, "grouping", groups.position);
        return new Aggregation(input, groups, List.of());
    }

    /** One row without columns. */
    static Rows whole(Rows input, int position) {
        return of(input, new Groups(Map.of(), Map.of(), null, "seed", position));
    }

    @Override
    Input.Kind findKind() {
        if (groups.window != null) {
            return groups.window.givesUpdates() ? Input.Kind.CHANGES : Input.Kind.STREAM;
        }
        return input.isTimeFixedBy(groups.keys.values()) ? Input.Kind.STREAM : Input.Kind.TABLE;
    }

    @Override
    Map<Column, Lag> findTimes() {
        if (groups.window != null) {
            return groups.window.times();
        }
        Map<Column, Lag> times = new HashMap<>();
        groups.keys.forEach((column, key) -> Optional.ofNullable(key.bare().column())
                .map(input.times()::get)
                // The time is rounded down to a millisecond.
                .ifPresent(lag -> times.put(column, new Lag(lag.least() - 1, lag.most(), lag.fixesTime()))));
        return times;
    }

    @Override
    Stream<Column> findColumns() {
        return Stream.of(
                        groups.keys.keySet(),
                        groups.calls.keySet(),
                        windowAttributes().keySet())
                .flatMap(Set::stream);
    }

    private Map<Column, String> windowAttributes() {
        return groups.window == null ? Map.of() : groups.window.attributes();
    }

    @Override
    Stream<Expr> expressions(Predicate<Column> isNeeded) {
        return Stream.concat(
                groups.keys.values().stream(),
                callsFor(isNeeded).flatMap(call -> call.getValue().expressions()));
    }

    private Stream<Map.Entry<Column, Call>> callsFor(Predicate<Column> isNeeded) {
        Set<Column> tested = having.stream()
                .flatMap(condition -> condition.columns().stream())
                .collect(toSet());
        return groups.calls.entrySet().stream()
                .filter(call -> isNeeded.test(call.getKey()) || tested.contains(call.getKey()));
    }

    @Override
    @Nullable
    Rows absorb(Expr condition) {
        if (!groups.keys.isEmpty() && groups.keys.keySet().containsAll(condition.columns())) {
            return new Aggregation(input.where(condition.replaceColumns(groups.keys)), groups, having);
        }
        return kind() == Input.Kind.CHANGES && covers(condition)
                ? new Aggregation(
                        input,
                        groups,
                        Stream.concat(having.stream(), Stream.of(condition)).toList())
                : null;
    }

    @Override
    Output emit(Set<Column> needed, Emitter steps) {
        Set<Column> read = neededOf(input, needed);
        Output given = input.emit(read, steps);
        // On a table the stage itself takes only what it needs to its shuffle.
        Output rows = input.kind() == Input.Kind.TABLE
                ? given.storing(read, groups.position)
                : given.only(read, Set.of(), "before-group-" + groups.alias, groups.position);
        FreeNames names = new FreeNames(kind() == Input.Kind.TABLE ? Set.of() : Set.of(Window.START, Window.END));
        Map<Column, String> attributes = new HashMap<>(windowAttributes());
        Map<String, Object> by = new LinkedHashMap<>();
        groups.keys.forEach(
                (column, key) -> by.put(attributes.computeIfAbsent(column, names::takeFor), rows.text(key)));
        Map<String, Object> aggregates = new TreeMap<>();
        callsFor(needed::contains)
                .forEach(call -> aggregates.put(
                        attributes.computeIfAbsent(call.getKey(), names::takeFor),
                        new Step.Placed(
                                call.getValue().text(rows),
                                call.getValue()
                                        .expressions()
                                        .findFirst()
                                        .map(Expr::position)
                                        .orElse(groups.position))));
        Map<String, Object> options = new LinkedHashMap<>();
        options.put("by", by);
        options.put("aggregates", aggregates.isEmpty() ? Map.of(names.take("count"), "count(*)") : aggregates);
        if (groups.window != null) {
            options.putAll(groups.window.options());
        } else if (input.kind() == Input.Kind.STREAM) {
            options.putAll(kind() == Input.Kind.TABLE ? Map.of("as", "table") : Map.of("window", Window.INSTANT));
        }
        Map<Column, Expr> values = Output.of(rows.relation(), attributes, steps).values();
        if (!having.isEmpty()) {
            options.put(
                    "having",
                    new Step.Placed(
                            Expr.and(having).replaceColumns(values).toString(),
                            having.get(0).position()));
        }
        return new Output(
                steps.add("group-" + groups.alias, "aggregate", rows.relation(), options, groups.position),
                values,
                steps);
    }
}
