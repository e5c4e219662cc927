package dev.stagecraft.stages.internal.lookup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.jdbc.DatabaseColumn;
import dev.stagecraft.stages.internal.jdbc.SqlNames;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reference data in a database table, or behind a query. */
final class DatabaseTable implements ReferenceTable {
    private static final Logger LOG = LoggerFactory.getLogger(DatabaseTable.class);
    private static final int FETCH_SIZE = 1000;
    private static final int LONGEST_TIMEOUT_SECONDS = 2_000_000;

    /** The rows of one key, in any order. */
    interface KeyQuery {
        List<Struct> rowsOf(Struct key) throws SQLException;
    }

    private final StageContext context;
    private final Lookup.Options options;
    private final DataSource database;
    private final SqlNames names;
    private final String from;
    private final Map<String, DatabaseColumn> columns = new LinkedHashMap<>();
    private final Map<String, DataType> declaredTypes = new HashMap<>();

    private DatabaseTable(StageContext context, Lookup.Options options, DataSource database, SqlNames names) {
        String query = options.query();
        this.context = context;
        this.options = options;
        this.database = database;
        this.names = names;
        // The line break ends a comment on the query's last line.
        this.from = query == null
                ? names.table(requireNonNull(options.table()))
                : "(" + query.strip().replaceFirst(";$", "") + "\n) reference_rows";
    }

    static DatabaseTable describe(StageContext context, Lookup.Options options) throws SQLException {
        DataSource database = context.dataSource(options.connection());
        try (Connection connection = database.getConnection()) {
            DatabaseTable table = new DatabaseTable(context, options, database, new SqlNames(connection.getMetaData()));
            table.readColumns(connection);
            return table;
        }
    }

    private void readColumns(Connection connection) throws SQLException {
        try (PreparedStatement statement = prepare(connection, "SELECT * FROM " + from + " WHERE 1 = 0");
                ResultSet none = statement.executeQuery()) {
            ResultSetMetaData result = none.getMetaData();
            for (int i = 1; i <= result.getColumnCount(); i++) {
                DatabaseColumn column = DatabaseColumn.of(result, i);
                if (columns.put(column.name(), column) != null) {
                    throw new ConfigurationException("the query gives two columns named \"" + column.name() + "\"");
                }
            }
        }
        if (options.spec() != null) {
            EventSpec found = spec();
            options.spec()
                    .getAttrs()
                    .forEach(attr -> declaredTypes.put(
                            found.getAttr(found.resolve(attr.getName())).getName(), attr.getType()));
        }
    }

    @Override
    public EventSpec spec() {
        return EventSpec.of(columns.values().stream()
                .map(column -> AttrSpec.of(
                        column.name(),
                        declaredTypes.getOrDefault(column.name(), requireNonNullElse(column.type(), DataType.JSON))))
                .toList());
    }

    @Override
    public Optional<String> obstacleTo(String name) {
        DatabaseColumn column = column(name);
        if (column.type() != null || declaredTypes.containsKey(name)) {
            return Optional.empty();
        }
        String example = column.javaClass() == BigDecimal.class ? "decimal(18,2)" : "string";
        return Optional.of(
                "the column \"%s\" is %s, which has no exact type here; declare one, as in spec: \"%s:%s\", or leave it out with \"columns\""
                        .formatted(name, column.typeName(), name, example));
    }

    @Override
    public void check(JoinLayout layout) throws SQLException {
        // Nulls match nothing, but the database still checks the statement and our rights.
        byKey(layout)
                .rowsOf(Struct.of(layout.keySpec(), new Object[layout.matched().size()]));
    }

    @Override
    public void scan(JoinLayout layout, Consumer<Struct> receiver) throws SQLException {
        try (Connection connection = database.getConnection()) {
            // PostgreSQL streams a result only inside a transaction; the pool ends it.
            connection.setAutoCommit(false);
            try (PreparedStatement statement = prepare(connection, select(layout))) {
                statement.setFetchSize(Math.min(FETCH_SIZE, options.maxRows()));
                new RowReader(layout.rowSpec()).read(statement, receiver);
            }
        }
    }

    KeyQuery byKey(JoinLayout layout) {
        List<DatabaseColumn> keyColumns = layout.matched().keySet().stream()
                .map(attr -> column(attr.getName()))
                .toList();
        String sql = select(layout)
                + keyColumns.stream()
                        .map(column -> names.exact(column.name()) + " = ?")
                        .collect(joining(" AND ", " WHERE ", ""));
        RowReader reader = new RowReader(layout.rowSpec());
        return key -> {
            List<Struct> rows = new ArrayList<>();
            try (Connection connection = database.getConnection();
                    PreparedStatement statement = prepare(connection, sql)) {
                for (int i = 0; i < keyColumns.size(); i++) {
                    keyColumns.get(i).bind(statement, i + 1, key.get(i));
                }
                reader.read(statement, rows::add);
            }
            if (rows.size() > options.maxRows()) {
                throw new BadValueException(
                        "more than " + options.maxRows() + " rows match " + key + "; raise \"maxRows\"");
            }
            return rows;
        };
    }

    private String select(JoinLayout layout) {
        return layout.rowSpec().getAttrs().stream()
                .map(attr -> names.exact(attr.getName()))
                .collect(joining(", ", "SELECT ", " FROM " + from));
    }

    private PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        int seconds = (int)
                Math.min(LONGEST_TIMEOUT_SECONDS, Math.max(1, options.timeout().toSeconds()));
        try {
            // A statement's own timeout needs a server that still answers.
            connection.setNetworkTimeout(Runnable::run, (seconds + 2) * 1000);
        } catch (SQLFeatureNotSupportedException e) {
            LOG.debug("This driver has no network timeout", e);
        }
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(seconds);
        // One more than the limit, to notice that it was passed.
        statement.setMaxRows(options.maxRows() == Integer.MAX_VALUE ? 0 : options.maxRows() + 1);
        return statement;
    }

    private DatabaseColumn column(String name) {
        return requireNonNull(columns.get(name));
    }

    private final class RowReader {
        private final EventSpec spec;
        private final List<DatabaseColumn> sources;
        private final List<Converter> converters;

        RowReader(EventSpec spec) {
            this.spec = spec;
            this.sources =
                    spec.getAttrs().stream().map(attr -> column(attr.getName())).toList();
            this.converters = spec.getAttrs().stream()
                    .map(attr -> context.converter(attr.getType()))
                    .toList();
        }

        void read(PreparedStatement statement, Consumer<Struct> receiver) throws SQLException {
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    @Nullable Object[] values = new Object[sources.size()];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = valueAt(result, i);
                    }
                    receiver.accept(Struct.of(spec, values));
                }
            }
        }

        private @Nullable Object valueAt(ResultSet result, int index) throws SQLException {
            try {
                return converters.get(index).convert(sources.get(index).read(result, index + 1));
            } catch (BadValueException e) {
                throw e.inField(sources.get(index).name());
            }
        }
    }
}
