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
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The table that a step writes: whether it fits the input, and how it is created. */
final class TargetTable {
    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02", "42S03", "42S04");

    private final StageContext context;
    private final Dialect dialect;
    private final SqlNames names;
    private final TableName name;
    private final List<Integer> key;
    private final int timeoutSeconds;
    private List<ColumnDefinition> definitions = List.of();
    private List<TargetColumn> columns = List.of();

    /** @param key the positions of the key's attributes */
    TargetTable(StageContext context, Connection connection, List<Integer> key) throws SQLException {
        WriteJdbc.Options options = context.options(WriteJdbc.Options.class);
        this.context = context;
        limitWaits(connection, options);
        this.dialect = Dialect.of(connection);
        this.names = new SqlNames(connection.getMetaData());
        this.name = new TableName(options.table(), names);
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

    Dialect dialect() {
        return dialect;
    }

    TableStatements statements() {
        return new TableStatements(dialect, names, name, columns, key);
    }

    /** One for each part of the key. The caller must hold no connection. */
    List<KeyEquality> keyEqualities(DataSource database) throws SQLException {
        List<KeyEquality> equalities = new ArrayList<>();
        for (int part : key) {
            TargetColumn column = columns.get(part);
            equalities.add(KeyEquality.of(new ColumnProbe(
                    database, this::prepare, name.quoted(), names.exact(column.name()), column.codec())));
        }
        return equalities;
    }

    /**
     * Matches the attributes to the columns, and says whether the table exists.
     *
     * @throws ConfigurationException if an attribute has no column of its own
     */
    boolean find(Connection connection) throws SQLException {
        List<DatabaseColumn> found;
        try (PreparedStatement statement = prepare(connection, "SELECT * FROM " + name.quoted() + " WHERE 1 = 0");
                ResultSet none = statement.executeQuery()) {
            found = DatabaseColumn.allOf(none, connection.getMetaData());
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.contains(String.valueOf(e.getSQLState()))) {
                return false;
            }
            throw e;
        }
        EventSpec spec = EventSpec.of(found.stream()
                .map(column -> AttrSpec.of(column.name(), DataType.JSON))
                .toList());
        definitions = dialect.definitions(connection, name);
        columns = context.inputSpec().getAttrs().stream()
                .map(attr -> target(attr, found.get(positionIn(spec, attr))))
                .toList();
        requireDistinct(columns.stream().map(TargetColumn::name).toList());
        return true;
    }

    private TargetColumn target(AttrSpec attr, DatabaseColumn column) {
        ColumnDefinition definition = definitions.stream()
                .filter(defined -> defined.name().equals(column.name()))
                .findFirst()
                .orElseGet(() -> ColumnDefinition.plain(column.name()));
        return new TargetColumn(
                attr,
                ColumnCodec.of(column, attr.getType(), context),
                definition.generation(),
                dialect.limitsOf(definition));
    }

    private int positionIn(EventSpec found, AttrSpec attr) {
        try {
            return found.resolve(attr.getName());
        } catch (ConfigurationException e) {
            throw new ConfigurationException(
                    "the table %s has no column for \"%s\"; add one, or rename or drop the attribute with select\nits columns are: %s"
                            .formatted(
                                    name.typed(),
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
        Set<String> written = columns.stream().map(TargetColumn::name).collect(toSet());
        definitions.stream()
                .filter(column -> column.needsAValue() && !written.contains(column.name()))
                .forEach(column ->
                        obstacles.add("the column " + column.name() + " needs a value, and no attribute has its name"));
        for (int i = 0; i < columns.size(); i++) {
            String computed =
                    "the database computes the column " + columns.get(i).name();
            if (columns.get(i).isComputed() && key.contains(i)) {
                obstacles.add(
                        computed + ", so it cannot be in primaryKey; name the attributes that it is computed from");
            } else if (columns.get(i).isComputed()) {
                plan.warning("table", computed + ", so the attribute of that name is not written");
            }
        }
        obstacles.forEach(obstacle -> plan.problem("table", obstacle));
        if (obstacles.isEmpty()) {
            dialect.check(connection, name, keyNames(), plan);
            explainUpsert(connection, plan);
        }
    }

    private List<String> keyNames() {
        return key.stream().map(i -> columns.get(i).name()).toList();
    }

    /** Has the database check our rights, and in PostgreSQL that the key is unique. */
    private void explainUpsert(Connection connection, PlanContext plan) throws SQLException {
        TableStatements statements = statements();
        List<Integer> given =
                new ArrayList<>(IntStream.range(0, columns.size()).boxed().toList());
        given.removeAll(statements.fixedOf(given));
        TableStatements.Sql sql = statements.canUpsert(given) ? statements.upsert(given) : statements.insert(given);
        try (PreparedStatement statement = prepare(connection, "EXPLAIN " + sql.text())) {
            bind(statement, sql, Collections.nCopies(columns.size(), null));
            statement.execute();
        } catch (SQLException e) {
            if ("42P10".equals(e.getSQLState())) {
                Dialect.reportNoUniqueIndex(name, keyNames(), plan);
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
        for (String part : Stream.concat(name.parts().stream(), folded.stream()).toList()) {
            if (longest > 0 && part.getBytes(UTF_8).length > longest) {
                throw new ConfigurationException(
                        "the database would cut the name " + part + " to " + longest + " bytes; choose a shorter one");
            }
        }
        return IntStream.range(0, attrs.size())
                        .mapToObj(i -> names.exact(folded.get(i)) + " "
                                + dialect.typeFor(attrs.get(i).getType(), key.contains(i) ? key.size() : 0)
                                + (attrs.get(i).getType().isNullable() && !key.contains(i) ? "" : " NOT NULL"))
                        .collect(joining(", ", "CREATE TABLE IF NOT EXISTS " + name.quoted() + " (", ", PRIMARY KEY ("))
                + key.stream().map(i -> names.exact(folded.get(i))).collect(joining(", ")) + "))"
                + dialect.tableOptions();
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

    /** @param values by attribute, as their columns have converted them */
    void bind(PreparedStatement statement, TableStatements.Sql sql, List<@Nullable Object> values) throws SQLException {
        int parameter = 1;
        for (int position : sql.parameters()) {
            columns.get(position).codec().bind(statement, parameter++, values.get(position));
        }
    }

    PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(timeoutSeconds);
        return statement;
    }
}
