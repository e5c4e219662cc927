package dev.stagecraft.internal.sql.binding;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.sql.algebra.Aggregation;
import dev.stagecraft.internal.sql.algebra.Call;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Expr.Form;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.Rows;
import dev.stagecraft.internal.sql.algebra.Window;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the keys and aggregates of a grouping, and then reads expressions over the groups in place of their rows. */
final class Groups {
    private final Scope scope;
    private final String rule;
    private final Map<Expr, Column> keys = new LinkedHashMap<>();
    private final Map<Call, Column> calls = new LinkedHashMap<>();

    /** For each column that a row key among the keys determines, the aggregate that gives it. */
    private final Map<Column, Column> determined = new HashMap<>();

    private @Nullable Rows input;

    /** @param rule what a column must do to be read afterwards */
    Groups(Scope scope, String rule) {
        this.scope = scope;
        this.rule = rule;
    }

    static Selection distinct(Selection given, Surroundings around, int position) {
        Scope scope = new Scope(around);
        scope.setRows(given.rows());
        Groups groups = new Groups(scope, "");
        List<Field> fields = given.fields().stream()
                .map(field -> field.with(groups.addKey(Expr.of(field.column(), position), field.name())))
                .toList();
        groups.apply(null, position);
        return new Selection(scope.rows(), fields);
    }

    List<Column> keys() {
        return List.copyOf(keys.values());
    }

    Column addKey(Expr key, String name) {
        return keys.computeIfAbsent(key.bare(), unused -> new Column(scope.around.alias(), name));
    }

    /** @param mayLackRow whether the totals will be joined to rows that have none */
    Expr addCall(Call call, boolean mayLackRow, int position) {
        Expr total = Expr.of(columnOf(call), position);
        boolean startsAt0 = call.name().equals("sum")
                ? scope.dialect() == Dialect.KSQL
                : mayLackRow && call.name().equals("count");
        return startsAt0 ? Expr.of(Form.CLOSED, "COALESCE(?, 0)", total) : total;
    }

    private Column columnOf(Call call) {
        Column argument =
                call.argument() == null ? null : call.argument().bare().column();
        return calls.computeIfAbsent(
                call,
                unused -> new Column(
                        scope.around.alias(), call.name() + (argument == null ? "" : "_" + argument.name())));
    }

    /** Makes groups of the scope's rows. */
    void apply(@Nullable Window window, int position) {
        Rows rows = scope.rows();
        input = rows;
        for (Scope.Item item : scope.items) {
            if (!item.rowKey().isEmpty()
                    && item.rowKey().stream().allMatch(part -> keys.containsKey(Expr.of(part, position)))) {
                item.fields().stream()
                        .map(Field::column)
                        .filter(rows::has)
                        .forEach(column ->
                                determined.put(column, columnOf(Call.of("first", Expr.of(column, position)))));
            }
        }
        Correlation correlation = scope.around.correlation();
        if (correlation != null) {
            correlation
                    .keysIn(rows)
                    .forEach(key -> addKey(
                            key, key.column() == null ? "key" : key.column().name()));
            correlation.regroup(this::read);
        }
        scope.setRows(Aggregation.of(
                rows, new Aggregation.Groups(inverse(keys), inverse(calls), window, scope.around.alias(), position)));
    }

    /** For totals that are joined to outer rows. Their keys only tie them to those, and are null where there are no totals. */
    void hideKeys() {
        keys.clear();
    }

    /** @throws QueryException for a column that has no one value in a group */
    Expr read(Expr overRows) {
        return overRows.replace(part -> {
            Column key = keys.get(part);
            Column column = part.column();
            if (key == null && column != null && requireNonNull(input).has(column)) {
                key = determined.get(column);
                if (key == null) {
                    throw new QueryException(part.position(), column + " must " + rule);
                }
            }
            return key == null ? null : Expr.of(key, part.position());
        });
    }

    private static <T> Map<Column, T> inverse(Map<T, Column> columns) {
        Map<Column, T> inverse = new LinkedHashMap<>();
        columns.forEach((value, column) -> inverse.put(column, value));
        return inverse;
    }
}
