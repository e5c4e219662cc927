package dev.stagecraft.internal.core.script;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.expressions.ExpressionCompiler;
import dev.stagecraft.internal.expressions.FunctionCatalog;
import dev.stagecraft.internal.expressions.terms.Limits;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The columns that a {@code CREATE} declares. */
final class Columns {
    private static final ExpressionCompiler TYPES = new ExpressionCompiler(FunctionCatalog.builtIn());

    /** @param path several names for a field of a struct */
    record Column(List<String> path, DataType type, boolean isKey, Location location) {
        String name() {
            return path.get(0);
        }
    }

    private final Statement statement;

    private Columns(Statement statement) {
        this.statement = statement;
    }

    /** Reads them, with their parentheses; none if there are none. */
    static List<Column> of(Statement statement, Dialect dialect) {
        Columns reader = new Columns(statement);
        return statement.isAt("(") ? statement.list(() -> reader.column(dialect, 0)) : List.of();
    }

    private Column column(Dialect dialect, int depth) {
        Statement.Name name = statement.name();
        statement.take(":");
        DataType type = type(dialect, depth + name.parts().size());
        if (statement.take("NOT", "NULL")) {
            type = type.withNullable(false);
        }
        statement.take("NULL");
        if (statement.isAt("HEADERS") || statement.isAt("HEADER")) {
            throw statement.problem("headers are no columns here; a query reads one as _headers['name']");
        }
        boolean isKey = statement.take("KEY") || statement.take("PRIMARY", "KEY");
        List<String> path = dialect == Dialect.LENSES
                ? name.parts()
                : List.of(dialect == Dialect.KSQL ? name.upperCase() : name.text());
        if (path.contains("")) {
            throw ProblemsException.at(name.location(), "a part of this name is empty");
        }
        return new Column(path, type, isKey, name.location());
    }

    private DataType type(Dialect dialect, int depth) {
        Location location = statement.location();
        DataType type = at(location, () -> {
            Limits.checkDepth(depth, 1);
            if (statement.take("ARRAY", "<")) {
                return DataType.array(closed(type(dialect, depth + 1)));
            }
            if (statement.take("MAP", "<")) {
                if (type(dialect, depth + 1).getKind() != DataType.Kind.STRING) {
                    throw new ConfigurationException("the keys of a map are text");
                }
                statement.expect(",");
                return DataType.map(closed(type(dialect, depth + 1)));
            }
            if (statement.take("STRUCT", "<")) {
                List<Column> fields = new ArrayList<>();
                do {
                    fields.add(column(dialect, depth));
                } while (statement.take(","));
                return closed(DataType.struct(specOf(fields)));
            }
            String name = statement.name().text();
            String size = statement.isAt("(")
                    ? "("
                            + String.join(
                                    ", ", statement.list(() -> statement.value().text())) + ")"
                    : "";
            return TYPES.compile("CAST(NULL AS " + name + size + ")", EventSpec.of(List.of()), DataType.STRING)
                    .getType();
        });
        return statement.take("[", "]") ? DataType.array(type) : type;
    }

    private DataType closed(DataType type) {
        statement.expect(">");
        return type;
    }

    /** Columns whose paths start alike become one struct. */
    static EventSpec specOf(List<Column> columns) {
        Map<String, List<Column>> byName =
                columns.stream().collect(groupingBy(Column::name, LinkedHashMap::new, toList()));
        List<AttrSpec> attrs = new ArrayList<>();
        byName.forEach((name, namesakes) -> attrs.add(AttrSpec.of(name, typeOf(namesakes))));
        return EventSpec.of(attrs);
    }

    /** Of columns whose paths start with one name. */
    static DataType typeOf(List<Column> namesakes) {
        if (namesakes.stream().allMatch(column -> column.path.size() > 1)) {
            return DataType.struct(specOf(namesakes.stream().map(Columns::inner).toList()));
        }
        if (namesakes.size() > 1) {
            throw ProblemsException.at(
                    namesakes.get(1).location,
                    "the column \"" + namesakes.get(1).name() + "\" is declared twice");
        }
        return namesakes.get(0).type;
    }

    /** Without the first name of its path. */
    static Column inner(Column column) {
        return new Column(column.path.subList(1, column.path.size()), column.type, column.isKey, column.location);
    }

    private static DataType at(Location location, Supplier<DataType> reading) {
        try {
            return reading.get();
        } catch (ConfigurationException e) {
            throw ProblemsException.at(
                    location,
                    String.valueOf(QueryException.of(e, position -> position).getMessage()));
        }
    }
}
