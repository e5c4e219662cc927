package dev.stagecraft.internal.sql.algebra;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.steps.Relation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sorts a join's conditions into the key that its sides are partitioned by, and the rest. */
final class JoinConditions {
    private static final Set<DataType.Kind> EXACT =
            EnumSet.of(DataType.Kind.INT, DataType.Kind.LONG, DataType.Kind.DECIMAL);
    private static final Set<DataType.Kind> FLOATING = EnumSet.of(DataType.Kind.FLOAT, DataType.Kind.DOUBLE);

    private final Output left;
    private final Output right;
    private final Map<String, Object> on = new LinkedHashMap<>();
    private final List<Expr> rest = new ArrayList<>();

    JoinConditions(Output left, Output right, List<Expr> conditions) {
        this.left = left;
        this.right = right;
        for (Expr condition : conditions) {
            Equality equality = Equality.in(condition, left.values()::containsKey);
            if (equality == null || !addToKey(equality)) {
                rest.add(condition);
            }
        }
    }

    /** Says whether it could: equal values must have the same bytes. */
    private boolean addToKey(Equality equality) {
        DataType one = left.typeOf(equality.left());
        DataType other = right.typeOf(equality.right());
        List<DataType.Kind> kinds = List.of(one.getKind(), other.getKind());
        String template;
        if (equality.nullsMatch() && one.isNullable() && other.isNullable()) {
            // A struct of null is not null.
            template = one.equals(other) ? "STRUCT(value := ?)" : null;
        } else if (one.getKind() == other.getKind() || EXACT.containsAll(kinds)) {
            template = "?";
        } else {
            template = kinds.stream().allMatch(kind -> EXACT.contains(kind) || FLOATING.contains(kind))
                    ? "CAST(? AS double)"
                    : null;
        }
        return template != null
                && on.putIfAbsent(textOf(left, template, equality.left()), textOf(right, template, equality.right()))
                        == null;
    }

    private static String textOf(Output side, String template, Expr value) {
        return side.text(template.equals("?") ? value : Expr.of(Expr.Form.CLOSED, template, value));
    }

    void addTo(Map<String, Object> options) {
        options.put("on", on);
        if (rest.isEmpty()) {
            return;
        }
        Map<Column, Expr> values = new HashMap<>();
        List<AttrSpec> sides = new ArrayList<>();
        for (Map.Entry<String, Output> side : List.of(Map.entry("left", left), Map.entry("right", right))) {
            sides.add(AttrSpec.of(
                    side.getKey(), DataType.struct(side.getValue().relation().spec())));
            side.getValue()
                    .values()
                    .forEach((column, value) -> values.put(column, Expr.word(side.getKey() + "." + value, 0)));
        }
        Relation pairs =
                new Relation("", Input.Kind.STREAM, EventSpec.of(sides), DataType.STRING, List.of(), Map.of(), null);
        options.put("where", new Output(pairs, values, left.steps()).condition(Expr.and(rest)));
    }
}
