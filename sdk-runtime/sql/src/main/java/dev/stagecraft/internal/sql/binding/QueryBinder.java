package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.stepName;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.upperCase;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Emitter;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.Ranking;
import dev.stagecraft.internal.sql.algebra.Union;
import dev.stagecraft.internal.sql.steps.Catalog;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Relation;
import dev.stagecraft.internal.sql.syntax.Dialect;
import dev.stagecraft.internal.sql.syntax.QueryParser.ArmContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.DefinitionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.QueryContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SelectContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SourceContext;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Binds whole queries: their {@code WITH}, {@code UNION}, {@code ORDER BY} and {@code LIMIT}. */
public final class QueryBinder {
    private static final int MOST_PARTS = 500;

    final Catalog catalog;
    final Emitter steps;
    final Dialect dialect;
    private int parts;
    private MessageLayout.@Nullable Key key;

    public QueryBinder(Catalog catalog, Emitter steps, Dialect dialect) {
        this.dialect = dialect;
        this.catalog = catalog;
        this.steps = steps;
    }

    /**
     * What is known of a query's result.
     *
     * @param keyColumns as in {@link Relation#keyColumns}
     */
    public record Result(Map<String, Lag> times, @Nullable List<String> keyColumns) {}

    /** Adds the query's steps. */
    public Result emit(QueryContext tree) {
        Selection selection = table(tree, new Surroundings(this, "", Map.of(), null, null));
        Column keyValue = key == null ? null : key.value();
        if (keyValue != null && !selection.rows().has(keyValue)) {
            throw new QueryException(
                    position(tree), "the parts of a union cannot choose their keys; do that in a query around it");
        }
        EventSpec result =
                steps.finish(selection.rows(), selection.fields(), keyValue).spec();
        QuerySyntax.find(tree, SelectContext.class, false).stream()
                .filter(select -> select.format != null)
                .forEach(select -> MessageLayout.requireWritable(select.format, result));
        Map<String, Lag> times = new HashMap<>();
        for (Field field : selection.fields()) {
            Optional.ofNullable(selection.rows().times().get(field.column()))
                    .ifPresent(lag -> times.put(field.name(), lag));
        }
        return new Result(times, dialect == Dialect.STAGECRAFT || key == null ? null : key.columns());
    }

    /** Of a union, the first part's counts, unless another sets one. */
    void noteKey(MessageLayout.Key given) {
        key = key == null || given.value() != null ? given : key;
    }

    /** Counts what makes the tree of operations deeper. A few lines of {@code WITH} can stand for millions. */
    void countPart(int position) {
        if (++parts > MOST_PARTS) {
            throw new QueryException(
                    position,
                    "the query has more than " + MOST_PARTS
                            + " inputs, subqueries and ranks in all; split it into several");
        }
    }

    /** For a query whose rows have no order. */
    Selection table(QueryContext tree, Surroundings around) {
        Selection selection = query(tree, around);
        if (selection.limit() > 0) {
            Selection first = selection.limited(List.of(), around.alias(), position(tree));
            if (tree.ordinality != null && !upperCase(tree.ordinality).equals("ORDINALITY")) {
                throw new QueryException(
                        position(tree.ordinality), "expected ORDINALITY, found " + tree.ordinality.getText());
            }
            Stream<Field> place = Stream.ofNullable(tree.ordinality)
                    .map(word -> new Field("ordinality", ((Ranking) first.rows()).rank(), position(word)));
            return new Selection(
                    first.rows(), Stream.concat(first.fields().stream(), place).toList());
        }
        if (!selection.order().isEmpty()) {
            throw new QueryException(
                    position(requireNonNullElse(tree.order(), tree)),
                    "rows that keep changing have no order, so ORDER BY needs a LIMIT; for an ordered list, write ARRAY(SELECT ... ORDER BY ...)");
        }
        return selection;
    }

    Selection query(QueryContext tree, Surroundings given) {
        countPart(position(tree));
        Surroundings around = define(tree, given);
        ArmContext first = tree.arm(0);
        boolean isOneArm = tree.union().isEmpty();
        if (isOneArm && first.select() == null && tree.order() == null && tree.limit == null) {
            return query(first.subquery().query(), around);
        }
        Selection selection = isOneArm && first.select() != null
                ? new SelectBinder(first.select(), tree.order(), around).bind()
                : SelectBinder.ordered(unite(tree, around.inner(around.alias())), tree.order(), around);
        return tree.limit == null
                ? selection
                : new Selection(
                        selection.rows(),
                        selection.fields(),
                        selection.order(),
                        limitOf(tree.limit),
                        selection.exists());
    }

    private static long limitOf(Token limit) {
        if (!limit.getText().matches("0*[1-9]\\d{0,8}")) {
            throw new QueryException(position(limit), "expected a LIMIT from 1 to 10000, found " + limit.getText());
        }
        return Long.parseLong(limit.getText());
    }

    private Surroundings define(QueryContext tree, Surroundings given) {
        if (tree.definition().isEmpty()) {
            return given;
        }
        Map<String, Long> readers = QuerySyntax.find(tree, SourceContext.class, true).stream()
                .collect(groupingBy(source -> stepName(source).toLowerCase(Locale.ROOT), counting()));
        Set<String> names = new HashSet<>();
        Surroundings around = given;
        for (DefinitionContext definition : tree.definition()) {
            String name = unquote(definition.name().getStart());
            if (!names.add(name.toLowerCase(Locale.ROOT))) {
                throw new QueryException(position(definition), "WITH defines \"" + name + "\" twice");
            }
            if (names.size() > MOST_PARTS) {
                throw new QueryException(position(definition), "WITH defines more than " + MOST_PARTS + " queries");
            }
            around = around.with(
                    name,
                    new Definition(
                            definition, around.inner(name), readers.getOrDefault(name.toLowerCase(Locale.ROOT), 0L)));
        }
        return around;
    }

    private Selection unite(QueryContext tree, Surroundings around) {
        List<Selection> parts = new ArrayList<>(List.of(arm(tree.arm(0), around)));
        for (int i = 0; i < tree.union().size(); i++) {
            Selection part = arm(tree.arm(i + 1), around);
            int columns = parts.get(0).fields().size();
            if (part.fields().size() != columns) {
                throw new QueryException(
                        position(tree.arm(i + 1)),
                        "expected %s columns, as before the UNION, found %s"
                                .formatted(columns, part.fields().size()));
            }
            parts.add(part);
            if (tree.union(i).ALL() == null) {
                parts = new ArrayList<>(List.of(
                        Groups.distinct(union(parts, position(tree.union(i))), around, position(tree.union(i)))));
            }
        }
        return parts.size() == 1 ? parts.get(0) : union(parts, position(tree.union(0)));
    }

    private Selection arm(ArmContext tree, Surroundings around) {
        return tree.select() != null
                ? new SelectBinder(tree.select(), null, around).bind()
                : table(tree.subquery().query(), around);
    }

    private static Selection union(List<Selection> parts, int position) {
        Map<Column, List<Column>> columns = new LinkedHashMap<>();
        List<Field> fields = new ArrayList<>();
        for (Field field : parts.get(0).fields()) {
            Column column = new Column("", field.name());
            columns.put(
                    column,
                    parts.stream()
                            .map(part -> part.fields().get(fields.size()).column())
                            .toList());
            fields.add(field.with(column));
        }
        return new Selection(Union.of(parts.stream().map(Selection::rows).toList(), columns, position), fields);
    }
}
