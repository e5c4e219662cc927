package dev.stagecraft.internal.sql.algebra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that have become the events of an edge.
 *
 * @param values how each column is read from those. One that is not an attribute is computed only where it has to be.
 */
public record Output(Relation relation, Map<Column, Expr> values, Emitter steps) {
    private static final Pattern CAST_TO_TEXT = Pattern.compile("(?i) AS +(string|varchar)");
    private static final Set<DataType.Kind> WRITTEN_OTHERWISE =
            EnumSet.of(DataType.Kind.TIMESTAMP, DataType.Kind.ARRAY, DataType.Kind.MAP, DataType.Kind.STRUCT);

    private static final Set<DataType.Kind> UNORDERED = EnumSet.of(
            DataType.Kind.BYTES, DataType.Kind.ARRAY, DataType.Kind.MAP, DataType.Kind.STRUCT, DataType.Kind.JSON);

    static Output of(Relation relation, Map<Column, String> attributes, Emitter steps) {
        Map<Column, Expr> values = new HashMap<>();
        attributes.forEach((column, name) -> values.put(column, Expr.attribute(name)));
        return new Output(relation, values, steps);
    }

    Output on(Relation other) {
        return new Output(other, values, steps);
    }

    Output with(Map<Column, Expr> more) {
        Map<Column, Expr> all = new HashMap<>(values);
        all.putAll(more);
        return new Output(relation, all, steps);
    }

    List<String> attributes() {
        return Attributes.names(relation.spec());
    }

    Expr valueOf(Column column) {
        return requireNonNull(values.get(column), column::toString);
    }

    /** Null for a column that is not stored as it is. */
    @Nullable
    String attributeOf(Column column) {
        Expr value = valueOf(column).bare();
        return value.form() == Expr.Form.ATTRIBUTE ? value.words().get(0) : null;
    }

    /** @throws QueryException if the expression is ill-typed */
    DataType typeOf(Expr expression) {
        return typeOfSpelt(spelt(expression));
    }

    private DataType typeOfSpelt(Expr overAttributes) {
        return steps.typeOf(overAttributes, relation.spec(), relation.keyType());
    }

    private Expr spelt(Expr expression) {
        Expr overAttributes = expression.replaceColumns(values);
        return steps.addsText ? inDialect(overAttributes) : overAttributes;
    }

    /** What a dialect means by an expression can depend on its types. */
    private Expr inDialect(Expr expression) {
        List<Expr> operands =
                expression.operands().stream().map(this::inDialect).toList();
        if (operands.size() == 1
                && CAST_TO_TEXT
                        .matcher(expression.words().get(expression.words().size() - 1))
                        .matches()
                && WRITTEN_OTHERWISE.contains(typeOfSpelt(operands.get(0)).getKind())) {
            throw new QueryException(
                    expression.position(),
                    "this dialect's system spells such a value otherwise as text; write FORMAT_TIMESTAMP(t, pattern), or TO_JSON(x)");
        }
        boolean joinsText = expression.form() == Expr.Form.SUM
                && !expression.words().contains(" - ")
                && operands.stream().allMatch(operand -> typeOfSpelt(operand).getKind() == DataType.Kind.STRING);
        return joinsText
                ? Expr.joining(Expr.Form.OTHER, "", " || ", "", operands, expression.position())
                : new Expr(expression.form(), expression.words(), operands, expression.column(), expression.position());
    }

    String text(Expr expression) {
        Expr spelt = spelt(expression);
        typeOfSpelt(spelt);
        return spelt.toString();
    }

    String condition(Expr expression) {
        expression.conjuncts().forEach(conjunct -> typeOf(Expr.of(Expr.Form.OTHER, "NOT ?", conjunct)));
        return text(expression.asWord().equals("NULL") ? Expr.word("FALSE", expression.position()) : expression);
    }

    /** The stages always put nulls last. */
    List<String> terms(List<Order> order) {
        List<String> terms = new ArrayList<>();
        for (Order each : order) {
            DataType type = typeOf(each.term());
            if (UNORDERED.contains(type.getKind())) {
                throw new QueryException(each.term().position(), "this is " + type + ", which has no order");
            }
            if (each.nullsFirst() && type.isNullable()) {
                terms.add(text(Expr.of(Expr.Form.OTHER, "? IS NULL", each.term())) + " DESC");
            }
            terms.add(text(each.term()) + (each.descending() ? " DESC" : ""));
        }
        return terms;
    }

    /** Stores the computed columns among these, so that an expression over them neither repeats their work nor their text. */
    Output storing(Set<Column> read, int position) {
        List<Column> computed = read.stream()
                .filter(column -> !valueOf(column).bare().operands().isEmpty())
                .toList();
        if (computed.isEmpty()) {
            return this;
        }
        Map<String, Object> set = new LinkedHashMap<>();
        Map<Column, Expr> stored = compute(computed, new FreeNames(attributes()), set, position);
        return with(stored).on(steps.add("compute", "select", relation, Map.of("set", set), position));
    }

    /**
     * These columns as attributes, and nothing else: what is to be shuffled or stored.
     *
     * @param avoided names that no attribute may have
     */
    Output only(Set<Column> columns, Set<String> avoided, String owner, int position) {
        FreeNames forbidden = new FreeNames(avoided);
        Map<Boolean, List<Column>> byIsKept = columns.stream()
                .collect(partitioningBy(column ->
                        attributeOf(column) != null && !forbidden.isTaken(requireNonNull(attributeOf(column)))));
        Map<Column, Expr> stored = new HashMap<>();
        Set<String> kept = new HashSet<>();
        for (Column column : requireNonNull(byIsKept.get(true))) {
            stored.put(column, valueOf(column));
            kept.add(attributeOf(column));
        }
        Map<String, Object> set = new LinkedHashMap<>();
        FreeNames names =
                new FreeNames(Stream.concat(avoided.stream(), kept.stream()).toList());
        stored.putAll(compute(requireNonNull(byIsKept.get(false)), names, set, position));
        if (set.isEmpty() && kept.size() == attributes().size()) {
            return new Output(relation, stored, steps);
        }
        Map<String, Object> options =
                selecting(attributes().stream().filter(kept::contains).toList(), set);
        return new Output(steps.add("columns-" + owner, "select", relation, options, position), stored, steps);
    }

    /** The options of a {@code select}. A row needs an attribute even where only its being there counts. */
    static Map<String, Object> selecting(List<String> keep, Map<String, Object> set) {
        Map<String, Object> options = new LinkedHashMap<>(Map.of("keep", keep));
        if (keep.isEmpty() || !set.isEmpty()) {
            options.put("set", set.isEmpty() ? Map.of("row", "TRUE") : set);
        }
        return options;
    }

    private Map<Column, Expr> compute(List<Column> columns, FreeNames names, Map<String, Object> set, int position) {
        Map<Column, Expr> stored = new HashMap<>();
        columns.stream().sorted(Comparator.comparing(Column::toString)).forEach(column -> {
            String name = names.takeFor(column);
            set.put(name, text(Expr.of(column, position)));
            stored.put(column, Expr.attribute(name));
        });
        return stored;
    }

    /** The name of the attribute for undeclared fields, if there is one. */
    Set<String> rest() {
        return relation.spec().getAttrs().stream()
                .filter(AttrSpec::isRest)
                .map(AttrSpec::getName)
                .collect(toSet());
    }

    Output filtered(List<Expr> conditions) {
        if (conditions.isEmpty()) {
            return this;
        }
        Expr all = Expr.and(conditions);
        Output input = storing(all.columns(), all.position());
        String owner = all.columns().stream().map(Column::owner).findFirst().orElse("");
        return input.on(steps.add(
                "filter-" + owner, "filter", input.relation, Map.of("where", input.condition(all)), all.position()));
    }

    /** The options of the {@code select} that gives these fields, in their order. */
    Map<String, Object> selecting(List<Field> fields) {
        FreeNames names = new FreeNames(List.of());
        List<String> keep = new ArrayList<>();
        Map<String, Object> set = new LinkedHashMap<>();
        for (Field field : fields) {
            if (!field.isNamed()) {
                throw new QueryException(field.position(), "this column needs a name; add AS and one");
            }
            if (!names.take(field.name()).equals(field.name())) {
                throw new QueryException(
                        field.position(),
                        "there are two columns called \"" + field.name() + "\"; give one another name with AS");
            }
            String attribute = attributeOf(field.column());
            if (field.isRest() && !(field.name().equals(attribute) && rest().contains(attribute))) {
                throw new QueryException(
                        field.position(),
                        "the undeclared fields in " + field.column()
                                + " cannot pass this query as such; list the columns in place of *");
            }
            if (field.isRest() || (set.isEmpty() && field.name().equals(attribute))) {
                keep.add(field.name());
            } else {
                set.put(field.name(), text(Expr.of(field.column(), field.position())));
            }
        }
        return selecting(keep, set);
    }
}
