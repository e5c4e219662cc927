package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.sole;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.upperCase;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Input;
import dev.stagecraft.internal.expressions.terms.Limits;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Equality;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import dev.stagecraft.internal.sql.syntax.QueryParser.AccessContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ItemContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SelectContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Says what the message of a query's result is: its key, and the names in its value. ksqlDB and Lenses both derive the key from
 * the query, and each has its own rules for names.
 */
final class MessageLayout {
    private static final Set<DataType.Kind> TIMES =
            EnumSet.of(DataType.Kind.TIMESTAMP, DataType.Kind.LOCAL_TIMESTAMP, DataType.Kind.DATE, DataType.Kind.TIME);

    /**
     * @param value null where events keep their keys
     * @param columns the names of the result's columns that only repeat it
     */
    record Key(@Nullable Column value, List<String> columns) {}

    /** @param alike what a column may also be, and still hold it */
    private record Part(Expr value, Expr alike) {
        Part(Expr value) {
            this(value.bare(), value.bare());
        }
    }

    private final Scope scope;
    private final SelectContext tree;
    private final List<SelectItem> items;
    private final Dialect dialect;
    private final int position;

    MessageLayout(Scope scope, SelectContext tree, List<SelectItem> items) {
        this.scope = scope;
        this.tree = tree;
        this.items = items;
        this.dialect = scope.dialect();
        this.position = position(tree);
    }

    /** Changes the items, and adds the key to what is computed. */
    void apply(List<Expr> partitionBy, Map<Column, Expr> computed) {
        requireOwnSyntax();
        if (dialect == Dialect.KSQL && tree.format == null) {
            nameAsKsqlDoes();
        }
        Expr key = dialect == Dialect.LENSES ? nestAsLensesDoes() : null;
        if (scope.around.outer() != null || !scope.around.alias().isEmpty()) {
            if (key != null || !partitionBy.isEmpty()) {
                throw new QueryException(position, "only the outermost query can choose the key");
            }
            return;
        }
        List<Part> parts = !partitionBy.isEmpty()
                ? partitionBy.stream().map(Part::new).toList()
                : dialect == Dialect.STAGECRAFT ? List.of() : newKey();
        List<String> columns = (parts.isEmpty() || keepsFirstKey(parts) ? keptKey() : parts)
                .stream().flatMap(part -> nameOf(part).stream()).toList();
        if (tree.format != null) {
            items.removeIf(item -> columns.contains(item.field().name()));
            if (items.isEmpty()) {
                throw new QueryException(
                        position,
                        "every column is part of the key, so the message has no value; add AS_VALUE(column) AS name");
            }
        }
        Column column = key == null && parts.isEmpty() ? null : new Column("", "key");
        if (column != null) {
            computed.put(column, key != null ? key : valueOf(parts));
        }
        scope.around.queries().noteKey(new Key(column, columns));
    }

    private void requireOwnSyntax() {
        if (dialect != Dialect.LENSES
                && (tree.reading != null || tree.item().stream().anyMatch(item -> !item.path.isEmpty()))) {
            throw new QueryException(position, "SELECT TABLE, and an alias with a dot, need the dialect lenses");
        }
        Input.Kind kind = scope.firstKind;
        if (tree.reading != null
                && (tree.TABLE() != null
                        ? kind != Input.Kind.TABLE
                        : kind == Input.Kind.TABLE && scope.groupKeys != null)) {
            throw new QueryException(
                    position(tree.reading),
                    tree.TABLE() != null
                            ? "SELECT TABLE reads a stream here; make a table of that with GROUP BY, or write it to a topic and read that"
                            : "Lenses would count each update of the table again; write SELECT TABLE, or read FROM changes(name)");
        }
    }

    /** None where events keep theirs. */
    private List<Part> newKey() {
        if (scope.groupKeys != null) {
            Stream<Expr> start =
                    Stream.ofNullable(scope.window).map(window -> DialectCalls.millisOf(window.start(), 0, position));
            return Stream.concat(scope.groupKeys.stream().map(column -> Expr.of(column, position)), start)
                    .map(Part::new)
                    .toList();
        }
        Equality on = scope.joinedOn;
        if (on == null || tree.DISTINCT() != null) {
            return List.of();
        }
        return scope.rows().kind() == Input.Kind.TABLE && !scope.mayLackFirst
                ? List.of(new Part(firstKey()))
                : List.of(new Part(on.left(), on.right()));
    }

    private boolean keepsFirstKey(List<Part> parts) {
        return scope.groupKeys == null && parts.equals(List.of(new Part(firstKey())));
    }

    private Expr firstKey() {
        return Expr.of(scope.items.get(0).metadata().get(0).column(), position);
    }

    private List<Part> keptKey() {
        List<Column> columns = requireNonNullElse(scope.items.get(0).keyColumns(), List.of());
        return Stream.concat(columns.stream().map(column -> Expr.of(column, position)), Stream.of(firstKey()))
                .map(Part::new)
                .toList();
    }

    /** A window's start belongs in the value too, if it is selected. */
    private Optional<String> nameOf(Part part) {
        boolean isBound = scope.window != null && part.value.columns().contains(scope.window.start());
        return Stream.of(part.value, part.alike)
                .flatMap(value -> items.stream()
                        .filter(item -> !isBound && item.value().bare().equals(value)))
                .map(item -> item.field().name())
                .findFirst();
    }

    private Expr valueOf(List<Part> parts) {
        if (parts.size() == 1) {
            return parts.get(0).value;
        }
        Map<String, Expr> fields = new LinkedHashMap<>();
        for (Part part : parts) {
            boolean isBound = scope.window != null && part.value.columns().contains(scope.window.start());
            Column column = part.value.column();
            String name = nameOf(part).orElse(isBound ? "WINDOWSTART" : column == null ? "part" : column.name());
            fields.put(fields.containsKey(name) ? name + (fields.size() + 1) : name, part.value);
        }
        return CallBinder.struct(fields, position);
    }

    private void nameAsKsqlDoes() {
        int generated = 0;
        for (int i = 0; i < items.size(); i++) {
            SelectItem item = items.get(i);
            ItemContext entry = item.tree();
            AccessContext path = item.isOfAStar() ? null : sole(entry.expression(), AccessContext.class);
            String name;
            if (entry.alias() != null) {
                name = dialect.spell(entry.alias().getStop());
            } else if (item.isOfAStar()) {
                name = ofStar(item.field());
            } else if (path == null
                    || path.primary().getChildCount() > 1
                    || path.primary().name() == null
                    || path.getStop().getText().equals("]")) {
                name = "KSQL_COL_" + generated++;
            } else {
                String own = dialect.spell(path.getStop());
                boolean isShared = scope.items.stream()
                                .filter(input -> Scope.pick(path.getStop(), List.of(input.fields())) != null)
                                .count()
                        > 1;
                name = (isShared
                                        && path.accessor().size() == 1
                                        && path.getText().contains(".")
                                ? dialect.spell(path.getStart()) + "_"
                                : "")
                        + own;
            }
            items.set(i, item.named(name));
        }
    }

    /** Names that come from a registry's schema are in upper case too. */
    private String ofStar(Field field) {
        Scope.Item input = scope.itemCalled(field.column().owner());
        String name = field.isRest() || (input != null && input.keyColumns() != null)
                ? field.name()
                : field.name().toUpperCase(Locale.ROOT);
        return scope.items.size() > 1 && input != null ? input.alias().toUpperCase(Locale.ROOT) + "_" + name : name;
    }

    /** Makes structs of aliases with dots, and gives what they make of the key. */
    private @Nullable Expr nestAsLensesDoes() {
        Map<String, List<SelectItem>> byName = new LinkedHashMap<>();
        for (SelectItem item : items) {
            AccessContext path = item.isOfAStar() || item.tree().alias() != null
                    ? null
                    : sole(item.tree().expression(), AccessContext.class);
            if (item.field().name().equalsIgnoreCase("_value")
                    || (path != null && path.getText().matches("(?i)(.*\\.)?_key(\\..*)?"))) {
                throw new QueryException(
                        item.field().position(), "say where this goes: AS name for a field of the value, or AS _key");
            }
            byName.computeIfAbsent(item.field().name(), unused -> new ArrayList<>())
                    .add(item);
        }
        List<SelectItem> ofKey = byName.remove("_key");
        items.clear();
        byName.values().forEach(namesakes -> items.add(namesakes.get(0).with(nested(namesakes, 0))));
        if (items.isEmpty()) {
            throw new QueryException(position, "the query gives only a key, and a message needs a value");
        }
        return ofKey == null ? null : nested(ofKey, 0);
    }

    private Expr nested(List<SelectItem> namesakes, int depth) {
        QueryException.at(position, () -> {
            Limits.checkDepth(depth, 1);
            return depth;
        });
        if (namesakes.stream().anyMatch(item -> item.tree().path.size() == depth)) {
            if (namesakes.size() > 1) {
                throw new QueryException(
                        namesakes.get(1).field().position(),
                        "there are two columns of this name; give one another with AS");
            }
            return namesakes.get(0).value();
        }
        Map<String, Expr> fields = new LinkedHashMap<>();
        namesakes.stream()
                .collect(groupingBy(
                        item -> unquote(item.tree().path.get(depth).getStart()), LinkedHashMap::new, toList()))
                .forEach((name, inner) -> fields.put(name, nested(inner, depth + 1)));
        return CallBinder.struct(fields, position);
    }

    /** For {@code SELECT AS format}: refuses what ksqlDB would write with other bytes. */
    static void requireWritable(Token format, EventSpec value) {
        String name = upperCase(format);
        if (!Set.of("JSON", "AVRO", "KAFKA").contains(name)) {
            throw new QueryException(position(format), "expected JSON, AVRO or KAFKA, found " + format.getText());
        }
        if (name.equals("KAFKA")
                && (value.getNoAttrs() > 1 || value.getAttr(0).getType().getKind() != DataType.Kind.STRING)) {
            throw new QueryException(
                    position(format),
                    "the format KAFKA is written only for one column of text, and the value has: " + value);
        }
        for (AttrSpec attr : value.getAttrs()) {
            if (name.equals("JSON") && holdsATime(attr.getType())) {
                throw new QueryException(
                        position(format),
                        "ksqlDB writes the time in %s as a number in JSON, and Stagecraft as text; write UNIX_TIMESTAMP(%1$s), or FORMAT_TIMESTAMP(%1$s, pattern)"
                                .formatted(attr.getName()));
            }
        }
    }

    private static boolean holdsATime(DataType type) {
        return switch (type.getKind()) {
            case STRUCT -> type.getFields().getAttrs().stream().anyMatch(field -> holdsATime(field.getType()));
            case ARRAY, MAP -> holdsATime(type.getElement());
            default -> TIMES.contains(type.getKind());
        };
    }
}
