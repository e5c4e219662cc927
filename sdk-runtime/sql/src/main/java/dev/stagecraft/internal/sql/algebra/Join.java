package dev.stagecraft.internal.sql.algebra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.QueryException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A join, which is also what a subquery becomes. */
public final class Join extends Rows {
    public enum Type {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI
    }

    /** How many matches a left row holds. */
    public enum Shape {
        ARRAY,
        FIRST,
        ONLY
    }

    /** A column of the left that holds a value of its matches, in place of a row for each. */
    public record Nesting(Column into, Column value, Shape shape, List<Order> order) {}

    /**
     * All but its inputs and conditions.
     *
     * @param range where {@code WITHIN} states one
     * @param alias of the right
     */
    public record Way(
            Type type, @Nullable Nesting nesting, @Nullable TimeRange range, String alias, int position) {
        public Way(Type type, String alias, int position) {
            this(type, null, null, alias, position);
        }

        /** Whether a row has the right's columns. */
        boolean givesPairs() {
            return nesting == null && type != Type.SEMI && type != Type.ANTI;
        }
    }

    private final Rows left;
    private final Rows right;
    private final Way way;
    private final List<Expr> conditions;

    private Join(Rows left, Rows right, Way way, List<Expr> conditions) {
        super(List.of(left, right));
        this.left = left;
        this.right = right;
        this.way = way;
        this.conditions = conditions;
    }

    public static Rows of(Rows left, Rows right, Way way, List<Expr> on) {
        Stream.of(left, right).forEach(input -> requireNoChanges(input, "a join or a subquery", way.position));
        boolean isLeftATable = left.kind() == Input.Kind.TABLE;
        boolean isRightATable = right.kind() == Input.Kind.TABLE;
        if (isLeftATable && !isRightATable && (way.type == Type.INNER || way.type == Type.RIGHT)) {
            return of(
                    right,
                    left,
                    new Way(way.type == Type.INNER ? Type.INNER : Type.LEFT, null, way.range, way.alias, way.position),
                    on);
        }
        if (isLeftATable ? !isRightATable : isRightATable && (way.type == Type.RIGHT || way.type == Type.FULL)) {
            throw new QueryException(
                    way.position,
                    "a table's rows cannot wait for matches in a stream, which has no rows that stay;"
                            + " make a table of the stream with GROUP BY, or start from the stream");
        }
        Join join = new Join(left, right, way, List.of());
        for (Expr condition : on) {
            for (Expr conjunct : condition.conjuncts()) {
                join = join.on(conjunct);
            }
        }
        return join;
    }

    /** A side's rows can be dropped early unless they are given without a match. */
    private Join on(Expr condition) {
        Type type = way.type;
        if (right.covers(condition) && type != Type.RIGHT && type != Type.FULL) {
            return new Join(left, right.where(condition), way, conditions);
        }
        if (left.covers(condition) && (type == Type.INNER || type == Type.RIGHT || type == Type.SEMI)) {
            return new Join(left.where(condition), right, way, conditions);
        }
        return new Join(
                left,
                right,
                way,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList());
    }

    @Override
    @Nullable
    Rows absorb(Expr condition) {
        if (way.type == Type.INNER) {
            return on(condition);
        }
        if (left.covers(condition) && way.type != Type.RIGHT && way.type != Type.FULL) {
            return new Join(left.where(condition), right, way, conditions);
        }
        return right.covers(condition) && way.type == Type.RIGHT
                ? new Join(left, right.where(condition), way, conditions)
                : null;
    }

    @Override
    Stream<Expr> expressions(Predicate<Column> isNeeded) {
        Nesting nesting = way.nesting;
        return nesting == null
                ? conditions.stream()
                : Stream.of(
                                conditions.stream(),
                                nesting.order.stream().map(Order::term),
                                Stream.of(Expr.of(nesting.value, way.position)))
                        .flatMap(each -> each);
    }

    @Override
    Stream<Column> findColumns() {
        return Stream.concat(
                left.columns().stream(),
                way.givesPairs()
                        ? right.columns().stream()
                        : Stream.ofNullable(way.nesting).map(Nesting::into));
    }

    @Override
    Map<Column, Lag> findTimes() {
        if (right.kind() == Input.Kind.TABLE || !way.givesPairs()) {
            return left.times();
        }
        // A pair has the later of its two times.
        TimeRange range = range();
        Map<Column, Lag> times = new HashMap<>();
        if (range != null && !range.equals(TimeRange.FOR_EVER)) {
            left.times().forEach((column, lag) -> times.put(column, later(lag, range.after(), Type.LEFT)));
            right.times().forEach((column, lag) -> times.put(column, later(lag, range.before(), Type.RIGHT)));
        }
        return times;
    }

    private Lag later(Lag lag, long by, Type keepingItsSide) {
        return new Lag(
                lag.least(),
                lag.most() + by,
                lag.fixesTime() && by == 0 && (way.type == Type.INNER || way.type == keepingItsSide));
    }

    private @Nullable TimeRange range() {
        return way.range != null ? way.range : TimeRange.within(conditions, left.times(), right.times());
    }

    @Override
    public boolean mayDropAll() {
        return way.type != Type.LEFT || left.mayDropAll();
    }

    @Override
    public Rows seed(int position) {
        return way.type == Type.FULL ? super.seed(position) : (way.type == Type.RIGHT ? right : left).seed(position);
    }

    @Override
    Output emit(Set<Column> needed, Emitter steps) {
        if (way.nesting != null && !needed.contains(way.nesting.into)) {
            return left.emit(needed, steps);
        }
        Output lefts = emitSide(left, needed, steps);
        Output rights = emitSide(right, needed, steps);
        Map<String, Object> options =
                new LinkedHashMap<>(Map.of("type", way.type.name().toLowerCase(Locale.ROOT)));
        new JoinConditions(lefts, rights, conditions).addTo(options);
        TimeRange range = range();
        if (range != null) {
            range.addTo(options);
        } else if (right.kind() == Input.Kind.STREAM) {
            throw new QueryException(
                    way.position,
                    "two streams are joined within a range of time, or every event would have to be kept\n"
                            + "add a condition such as b._time BETWEEN a._time AND a._time + INTERVAL '15' MINUTE, or JOIN b WITHIN 15 MINUTES ON ...;"
                            + " to keep everything, write WITHIN FOREVER; or read one source with as: table\n"
                            + "a range takes comparisons of these, with intervals of up to weeks: "
                            + inputs.stream()
                                    .flatMap(input -> input.times().keySet().stream())
                                    .filter(column -> !column.owner().isEmpty())
                                    .map(Column::toString)
                                    .sorted()
                                    .collect(joining(", ")));
        }
        Map<Column, Expr> added = way.nesting != null
                ? nest(way.nesting, lefts, rights, options)
                : way.givesPairs() ? pick(needed, lefts, rights, options) : Map.of();
        Emitter.Work work = new Emitter.Work(
                "join", List.of(lefts.relation(), rights.relation()), List.of("left", "right"), options);
        return lefts.with(added).on(steps.add("join-" + way.alias, work, way.position));
    }

    private Output emitSide(Rows side, Set<Column> needed, Emitter steps) {
        Set<Column> columns = neededOf(side, needed);
        Output output = side.emit(columns, steps);
        boolean isLeft = side.equals(left);
        return output.only(
                columns, isLeft ? Set.of() : output.rest(), (isLeft ? "before-" : "") + way.alias, way.position);
    }

    private static Map<Column, Expr> nest(Nesting nesting, Output lefts, Output rights, Map<String, Object> options) {
        String into = new FreeNames(lefts.attributes()).takeFor(nesting.into);
        options.put("into", into);
        options.put(
                "as",
                nesting.shape == Shape.FIRST ? "struct" : nesting.shape.name().toLowerCase(Locale.ROOT));
        options.put("value", requireNonNull(rights.attributeOf(nesting.value)));
        if (!nesting.order.isEmpty()) {
            options.put("orderBy", rights.terms(nesting.order));
        }
        return Map.of(nesting.into, Expr.attribute(into));
    }

    private Map<Column, Expr> pick(Set<Column> needed, Output lefts, Output rights, Map<String, Object> options) {
        List<Column> columns = needed.stream().filter(right::has).toList();
        Set<String> names = columns.stream().map(rights::attributeOf).collect(toSet());
        FreeNames taken = new FreeNames(lefts.attributes());
        String prefix = Stream.iterate("", shorter -> shorter.isEmpty() ? way.alias + "_" : shorter + "_")
                .filter(start -> names.stream().noneMatch(name -> taken.isTaken(start + name)))
                .findFirst()
                .orElseThrow();
        options.put(
                "columns", rights.attributes().stream().filter(names::contains).toList());
        if (!prefix.isEmpty()) {
            options.put("prefix", prefix);
        }
        return columns.stream()
                .collect(toMap(column -> column, column -> Expr.attribute(prefix + rights.attributeOf(column))));
    }
}
