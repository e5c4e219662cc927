package dev.stagecraft.stages.internal.lookup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.jdbc.ColumnCodec;
import dev.stagecraft.stages.internal.jdbc.DatabaseColumn;
import dev.stagecraft.stages.internal.jdbc.SqlNames;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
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
            for (DatabaseColumn column : DatabaseColumn.allOf(none, connection.getMetaData())) {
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
        return Optional.of(
                "the column \"%s\" is %s, which has no exact type here; declare one, as in spec: \"%s:%s\", or leave it out with \"columns\""
                        .formatted(name, column.typeName(), name, exampleFor(column)));
    }

    private static String exampleFor(DatabaseColumn column) {
        if (column.element() != null) {
            return "array<" + exampleFor(column.element()) + ">";
        }
        return column.javaClass() == BigDecimal.class ? "decimal(18,2)" : "string";
    }

    @Override
    public void check(JoinLayout layout) throws SQLException {
        // Nulls match nothing, but the database still checks the statement and our rights.
        DatabaseKey key = keyOf(layout);
        query(
                select(layout) + key.where(),
                key,
                Collections.nCopies(layout.matched().size(), null),
                new RowReader(layout.rowSpec()));
        if (options.preload()) {
            identities(layout);
        }
    }

    @Override
    public Function<Struct, Optional<Object>> identities(JoinLayout layout) throws SQLException {
        return keyOf(layout).identities(database, this::prepare, from);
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
        DatabaseKey columnsOfKey = keyOf(layout);
        String sql = select(layout) + columnsOfKey.where();
        RowReader reader = new RowReader(layout.rowSpec());
        return key -> {
            Optional<List<Object>> values = columnsOfKey.encode(key);
            List<Struct> rows = values.isEmpty() ? List.of() : ask(sql, columnsOfKey, values.get(), reader);
            if (rows.size() > options.maxRows()) {
                throw new BadValueException(
                        "more than " + options.maxRows() + " rows match " + key + "; raise \"maxRows\"");
            }
            return rows;
        };
    }

    /** A key that its column cannot hold, such as an unknown label of an enum, matches nothing. */
    private List<Struct> ask(String sql, DatabaseKey key, List<Object> values, RowReader reader) throws SQLException {
        try {
            return query(sql, key, values, reader);
        } catch (SQLException e) {
            if (DatabaseErrors.blamesData(e) && failsWithoutRows(sql, key, values, reader)) {
                return List.of();
            }
            throw e;
        }
    }

    /** Tells a fault of the key from one that the query finds in a row. */
    private boolean failsWithoutRows(String sql, DatabaseKey key, List<Object> values, RowReader reader)
            throws SQLException {
        try {
            query(sql + " AND 1 = 0", key, values, reader);
            return false;
        } catch (SQLException e) {
            if (DatabaseErrors.blamesData(e)) {
                return true;
            }
            throw e;
        }
    }

    private List<Struct> query(String sql, DatabaseKey key, List<?> values, RowReader reader) throws SQLException {
        List<Struct> rows = new ArrayList<>();
        try (Connection connection = database.getConnection();
                PreparedStatement statement = prepare(connection, sql)) {
            key.bind(statement, values);
            reader.read(statement, rows::add);
        }
        return rows;
    }

    private DatabaseKey keyOf(JoinLayout layout) {
        return new DatabaseKey(layout.keySpec(), this::column, names, context);
    }

    private ColumnCodec codecOf(AttrSpec attr) {
        return ColumnCodec.of(column(attr.getName()), attr.getType(), context);
    }

    private String select(JoinLayout layout) {
        return layout.rowSpec().getAttrs().stream()
                .map(attr -> codecOf(attr).selection(names.exact(attr.getName())))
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
        private final List<ColumnCodec> codecs;

        RowReader(EventSpec spec) {
            this.spec = spec;
            this.codecs =
                    spec.getAttrs().stream().map(DatabaseTable.this::codecOf).toList();
        }

        void read(PreparedStatement statement, Consumer<Struct> receiver) throws SQLException {
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    @Nullable Object[] values = new Object[codecs.size()];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = valueAt(result, i);
                    }
                    receiver.accept(Struct.of(spec, values));
                }
            }
        }

        private @Nullable Object valueAt(ResultSet result, int index) throws SQLException {
            try {
                return codecs.get(index).read(result, index + 1);
            } catch (BadValueException e) {
                throw e.inField(spec.getAttr(index).getName());
            }
        }
    }
}
