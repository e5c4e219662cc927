package dev.stagecraft.stages.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.StageContext;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The table that a step writes: whether it fits the input, how it is created, and its statements. */
final class TargetTable {
    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02", "42S03", "42S04");

    private final StageContext context;
    private final String typedName;
    private final Dialect dialect;
    private final SqlNames names;
    private final String name;
    private final List<Integer> key;
    private final int timeoutSeconds;
    private List<TargetColumn> columns = List.of();

    /** @param key the positions of the key's attributes */
    TargetTable(StageContext context, Connection connection, List<Integer> key) throws SQLException {
        WriteJdbc.Options options = context.options(WriteJdbc.Options.class);
        this.context = context;
        this.typedName = options.table();
        limitWaits(connection, options);
        this.dialect = Dialect.of(connection.getMetaData());
        this.names = new SqlNames(connection.getMetaData());
        this.name = names.table(typedName);
        this.key = key;
        this.timeoutSeconds = (int) Math.max(1, options.timeout().toSeconds());
    }

    /** A statement's own timeout needs a server that still answers. The pool takes this one back with the connection. */
    static void limitWaits(Connection connection, WriteJdbc.Options options) throws SQLException {
        connection.setNetworkTimeout(
                Runnable::run, (int) options.timeout().plusSeconds(2).toMillis());
    }

    /** One for each attribute, once {@link #find} has found the table. */
    List<TargetColumn> columns() {
        return columns;
    }

    List<Integer> key() {
        return key;
    }

    /**
     * Matches the attributes to the columns, and says whether the table exists.
     *
     * @throws ConfigurationException if an attribute has no column of its own
     */
    boolean find(Connection connection) throws SQLException {
        try (PreparedStatement statement = prepare(connection, "SELECT * FROM " + name + " WHERE 1 = 0");
                ResultSet none = statement.executeQuery()) {
            ResultSetMetaData result = none.getMetaData();
            List<AttrSpec> found = new ArrayList<>();
            for (int i = 1; i <= result.getColumnCount(); i++) {
                found.add(AttrSpec.of(result.getColumnLabel(i), DataType.JSON));
            }
            EventSpec spec = EventSpec.of(found);
            List<TargetColumn> matched = new ArrayList<>();
            for (AttrSpec attr : context.inputSpec().getAttrs()) {
                matched.add(new TargetColumn(attr, result, positionIn(spec, attr) + 1, dialect, context));
            }
            requireDistinct(matched.stream().map(TargetColumn::name).toList());
            columns = List.copyOf(matched);
            return true;
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.contains(String.valueOf(e.getSQLState()))) {
                return false;
            }
            throw e;
        }
    }

    private int positionIn(EventSpec found, AttrSpec attr) {
        try {
            return found.resolve(attr.getName());
        } catch (ConfigurationException e) {
            throw new ConfigurationException(
                    "the table %s has no column for \"%s\"; add one, or rename or drop the attribute with select\nits columns are: %s"
                            .formatted(
                                    typedName,
                                    attr.getName(),
                                    found.getAttrs().stream()
                                            .map(AttrSpec::getName)
                                            .collect(joining(", "))),
                    e);
        }
    }

    private static void requireDistinct(List<String> columnNames) {
        Set<String> seen = new HashSet<>();
        for (String column : columnNames) {
            if (!seen.add(column)) {
                throw new ConfigurationException(
                        "two attributes differ only in letter case, and would both be the column " + column
                                + "; rename one with select");
            }
        }
    }

    /** Reports what would make a table that exists refuse every row. It writes nothing. */
    void check(Connection connection, PlanContext plan) throws SQLException {
        List<String> obstacles = new ArrayList<>();
        columns.forEach(column -> column.obstacle(plan).ifPresent(obstacles::add));
        List<String> parts = names.partsOf(typedName);
        String table = parts.get(parts.size() - 1);
        String schema = parts.size() > 1 ? parts.get(parts.size() - 2) : connection.getSchema();
        Set<String> written = columns.stream().map(TargetColumn::name).collect(toSet());
        try (ResultSet column = connection.getMetaData().getColumns(null, schema, table, null)) {
            while (column.next()) {
                String columnName = column.getString("COLUMN_NAME");
                // The names were taken as patterns.
                if (table.equals(column.getString("TABLE_NAME"))
                        && Objects.equals(schema, column.getString("TABLE_SCHEM"))
                        && needsAValue(column)
                        && !written.contains(columnName)) {
                    obstacles.add("the column " + columnName + " needs a value, and no attribute has its name");
                }
            }
        }
        obstacles.forEach(obstacle -> plan.problem("table", obstacle));
        if (obstacles.isEmpty()) {
            explainUpsert(connection, plan);
        }
    }

    private static boolean needsAValue(ResultSet column) throws SQLException {
        return column.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls
                && column.getString("COLUMN_DEF") == null
                && !"YES".equals(column.getString("IS_AUTOINCREMENT"))
                && !"YES".equals(column.getString("IS_GENERATEDCOLUMN"));
    }

    /** Has the database check our rights, and that the key is unique. */
    private void explainUpsert(Connection connection, PlanContext plan) throws SQLException {
        try (PreparedStatement statement = prepare(connection, "EXPLAIN " + upsert())) {
            for (int i = 0; i < columns.size(); i++) {
                columns.get(i).bind(statement, i + 1, null);
            }
            statement.execute();
        } catch (SQLException e) {
            if ("42P10".equals(e.getSQLState())) {
                plan.problem(
                        "primaryKey",
                        "the table " + typedName + " has no primary key or unique index on "
                                + String.join(", ", quoted(key)));
            } else if (!DatabaseErrors.blamesData(e)) {
                throw e;
            }
        }
    }

    /**
     * New columns take the letter case that SQL would give them, so that queries need no quotes.
     *
     * @throws ConfigurationException if the names do not suit the database
     */
    String creation(Connection connection) throws SQLException {
        List<AttrSpec> attrs = context.inputSpec().getAttrs();
        List<String> folded =
                attrs.stream().map(attr -> names.folded(attr.getName())).toList();
        requireDistinct(folded);
        int longest = connection.getMetaData().getMaxColumnNameLength();
        for (String part : Stream.concat(names.partsOf(typedName).stream(), folded.stream())
                .toList()) {
            if (longest > 0 && part.getBytes(UTF_8).length > longest) {
                throw new ConfigurationException(
                        "the database would cut the name " + part + " to " + longest + " bytes; choose a shorter one");
            }
        }
        return IntStream.range(0, attrs.size())
                        .mapToObj(i -> names.exact(folded.get(i)) + " "
                                + dialect.typeFor(attrs.get(i).getType())
                                + (attrs.get(i).getType().isNullable() && !key.contains(i) ? "" : " NOT NULL"))
                        .collect(joining(", ", "CREATE TABLE IF NOT EXISTS " + name + " (", ", PRIMARY KEY ("))
                + key.stream().map(i -> names.exact(folded.get(i))).collect(joining(", ")) + "))";
    }

    void create(Connection connection) throws SQLException {
        try (PreparedStatement statement = prepare(connection, creation(connection))) {
            statement.execute();
        } catch (SQLException e) {
            // In PostgreSQL, the slower of two that create one table fails despite IF NOT EXISTS.
            if (!find(connection)) {
                throw e;
            }
        }
    }

    /** Takes every column. */
    String upsert() {
        return upsert(IntStream.range(0, columns.size()).boxed().toList());
    }

    String upsert(List<Integer> written) {
        return dialect.upsert(name, quoted(written), quoted(key));
    }

    /** Takes the columns to set, and then the key. */
    String update(List<Integer> written) {
        return "UPDATE " + name + " SET " + String.join(" = ?, ", quoted(written)) + " = ?" + where(key);
    }

    String delete(List<Integer> matched) {
        return "DELETE FROM " + name + where(matched);
    }

    private String where(List<Integer> matched) {
        return " WHERE " + String.join(" = ? AND ", quoted(matched)) + " = ?";
    }

    private List<String> quoted(List<Integer> positions) {
        return positions.stream().map(i -> names.exact(columns.get(i).name())).toList();
    }

    PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(timeoutSeconds);
        return statement;
    }
}
