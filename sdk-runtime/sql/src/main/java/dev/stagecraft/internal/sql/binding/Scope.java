package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.Input;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Equality;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.Projection;
import dev.stagecraft.internal.sql.algebra.Rows;
import dev.stagecraft.internal.sql.algebra.Window;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Relation;
import dev.stagecraft.internal.sql.syntax.Dialect;
import dev.stagecraft.internal.sql.syntax.QueryLexer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** The names that the expressions of one {@code SELECT} can read, and its rows so far. */
final class Scope {
    private static final List<String> METADATA =
            List.of("_key", "_time", "_headers", "_topic", "_partition", "_offset", "_timestamp");

    /**
     * One entry of {@code FROM}.
     *
     * @param keyColumns as in {@link Relation#keyColumns}
     */
    record Item(
            String alias,
            List<Field> fields,
            List<Field> metadata,
            List<Column> rowKey,
            @Nullable List<Column> keyColumns) {}

    /** @param names how many names of a path it took */
    record Match(Expr value, String spelling, int names) {}

    final Surroundings around;
    final List<Item> items = new ArrayList<>();

    /** What {@code *} stands for. */
    final List<Field> visible = new ArrayList<>();

    /** What unqualified names can mean besides. */
    final List<Field> metadata = new ArrayList<>();

    /** The bounds of a window, which hide other columns of their names. */
    final List<Field> bounds = new ArrayList<>();

    /** Calls of aggregates, and expressions that are groups' keys. */
    final Map<ParseTree, Expr> known = new HashMap<>();

    /** Turns an expression over the rows of {@code FROM} into one over the present rows, which may be groups. */
    UnaryOperator<Expr> lens = UnaryOperator.identity();

    /** Within a branch of {@code CASE}, gives the condition under which it is evaluated. */
    @Nullable
    Supplier<Expr> guard;

    /** What the last join's sides agree on, if anything. */
    @Nullable
    Equality joinedOn;

    /** Whether a row may have nothing of the first item. */
    boolean mayLackFirst;

    /** The keys of {@code GROUP BY}; null unless the rows are groups. */
    @Nullable
    List<Column> groupKeys;

    @Nullable
    Window window;

    /** That of the first item. */
    Input.Kind firstKind = Input.Kind.STREAM;

    private @Nullable Rows rows;

    Scope(Surroundings around) {
        this.around = around;
    }

    Rows rows() {
        return requireNonNull(rows);
    }

    Dialect dialect() {
        return around.queries().dialect;
    }

    void setRows(Rows changed) {
        rows = changed;
    }

    /** Adds columns for {@code _time} and the like, as they are for these rows. */
    Rows withMetadata(Rows rows, String alias, List<Field> fields, int position) {
        Map<Column, Expr> computed = new LinkedHashMap<>();
        for (String name : METADATA) {
            Column column = new Column(alias, name);
            computed.put(column, Expr.word(name, position));
            fields.add(new Field(name, column, position));
        }
        if (dialect() == Dialect.KSQL) {
            fields.add(new Field("ROWKEY", fields.get(METADATA.indexOf("_key")).column(), position));
            DialectCalls.PSEUDOCOLUMNS.forEach((name, value) -> {
                Column column = new Column(alias, name);
                computed.put(column, Expr.word(value, position));
                fields.add(new Field(name, column, position));
            });
        }
        return new Projection(rows, computed, position);
    }

    void add(Item item, int position) {
        if (itemCalled(item.alias) != null) {
            throw new QueryException(position, "FROM has \"" + item.alias + "\" twice; give one of them an alias");
        }
        items.add(item);
    }

    @Nullable
    Item itemCalled(String alias) {
        return items.stream()
                .filter(item -> item.alias.equalsIgnoreCase(alias))
                .findFirst()
                .orElse(null);
    }

    /** The fields of {@code alias.*}. */
    List<Field> fieldsOf(Token alias) {
        Item item = itemCalled(unquote(alias));
        if (item == null) {
            throw new QueryException(position(alias), Names.unknown("alias", unquote(alias), aliases()));
        }
        return item.fields;
    }

    /** @param second the name after a dot, if there is one */
    Match resolve(Token first, @Nullable Token second) {
        Match match = find(first, second);
        if (match != null) {
            return match;
        }
        String name = unquote(first);
        List<String> names = new ArrayList<>();
        for (Scope scope = this; scope != null; scope = scope.around.outer()) {
            names.addAll(second == null ? namesOf(scope.visible) : scope.aliases());
            names.addAll(namesOf(scope.bounds));
        }
        String hint = first.getType() == QueryLexer.DOUBLE_QUOTED
                ? "text goes in single quotes"
                : second == null && itemCalled(name) != null
                        ? "for its whole row, write STRUCT(" + name + ".*)"
                        : METADATA.contains(name.toLowerCase(Locale.ROOT))
                                ? "say whose it is, as in a." + name
                                : name.toLowerCase(Locale.ROOT).startsWith("window_")
                                        ? "a window's bounds are known only after it has grouped"
                                        : "there are: "
                                                + String.join(
                                                        ", ",
                                                        names.stream()
                                                                .distinct()
                                                                .toList());
        throw new QueryException(
                position(first), Names.unknown(second == null ? "column" : "alias", name, names) + "\n" + hint);
    }

    @Nullable
    Match find(Token first, @Nullable Token second) {
        Match own = findHere(first, second);
        Scope outer = around.outer();
        Match found = own != null || outer == null ? null : outer.find(first, second);
        if (outer == null || found == null) {
            return own;
        }
        Correlation correlation = around.correlation();
        if (correlation == null) {
            throw new QueryException(
                    position(first),
                    "only a subquery's own SELECT can read the outer row, and no query in its FROM, WITH or UNION; move the condition to its WHERE");
        }
        return new Match(correlation.capture(outer.lens.apply(found.value)), found.spelling, found.names);
    }

    private @Nullable Match findHere(Token first, @Nullable Token second) {
        Item item = second == null ? null : itemCalled(unquote(first));
        Field qualified = item == null ? null : pick(requireNonNull(second), List.of(item.fields, item.metadata));
        Field field = qualified != null ? qualified : pick(first, List.of(bounds, visible, metadata));
        if (field == null && item != null) {
            List<String> names = namesOf(item.fields);
            throw new QueryException(
                    position(requireNonNull(second)),
                    Names.unknown("column", unquote(second), names) + "\n" + item.alias + " has: "
                            + String.join(", ", names));
        }
        return field == null
                ? null
                : new Match(Expr.of(field.column(), position(first)), field.name(), qualified == null ? 1 : 2);
    }

    /** From the first list that has it: spelt exactly, or else in any letter case. */
    static @Nullable Field pick(Token token, List<List<Field>> lists) {
        String name = unquote(token);
        for (List<Field> fields : lists) {
            List<Field> alike = fields.stream()
                    .filter(field -> field.name().equalsIgnoreCase(name))
                    .toList();
            // Only one step's own attributes can be told apart by their letter case.
            boolean isOfOneItem = alike.stream()
                            .map(field -> field.column().owner())
                            .distinct()
                            .count()
                    == 1;
            List<Field> exact =
                    alike.stream().filter(field -> field.name().equals(name)).toList();
            List<Field> found = isOfOneItem && !exact.isEmpty() ? exact : alike;
            if (found.stream().map(Field::column).distinct().count() > 1) {
                throw new QueryException(
                        position(token),
                        "\"" + name + "\" could be "
                                + found.stream()
                                        .map(field -> field.column().toString())
                                        .collect(joining(" or ")) + "; say which");
            }
            if (!found.isEmpty()) {
                return found.get(0);
            }
        }
        return null;
    }

    private List<String> aliases() {
        return items.stream().map(Item::alias).toList();
    }

    private static List<String> namesOf(List<Field> fields) {
        return fields.stream().map(Field::name).toList();
    }
}
