package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Deferred;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.stages.internal.Checks;
import dev.stagecraft.stages.internal.Expressions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An event inserts or replaces the row of its key, and a delete removes it. Attributes go to the columns of their names,
 * matched exactly or else ignoring case. A value that its column would round is bad. An array goes to a native array
 * where the column is one; otherwise arrays, maps and structs are written as JSON. Events pass on.
 *
 * <p>Rows are committed in batches, and always before the pipeline commits its input. After a crash some are written
 * again, which leaves the same table, and a copy that was replaced is fenced off. A batch keeps the last change of each key and is written in key order, so tasks
 * do not deadlock. An outage is waited out. A row that the database refuses takes its record to the error policy, and
 * the other rows are written; what that record gave to other steps stays.
 *
 * <p>Each step commits by itself, so foreign keys between tables of one pipeline can refuse good rows. A delete with
 * the header {@code stagecraft.delete=all}, as {@code normalize} gives, removes every row that agrees with the key
 * columns that it holds.
 */
@Stage(
        name = "write-jdbc",
        description = "Upserts and deletes rows by key, in PostgreSQL, MySQL, MariaDB or H2.",
        outputSpec = "*",
        options = WriteJdbc.Options.class,
        seesDeletes = true)
public final class WriteJdbc implements EventProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(WriteJdbc.class);

    /**
     * @param table the table, as {@code name} or {@code schema.name}. A part in double quotes keeps its letter case.
     * @param connection the database's connection, where there are several
     * @param primaryKey the attributes that tell rows apart; by default the fields of the event's key, where that is a struct.
     *     A delete that lacks them uses the event's key, if that is of the same type or has fields of their names.
     * @param createTable whether a missing table is created, with a column for each attribute. A table is never altered.
     * @param whenAbsent what to write for a column that a change did not capture; {@code omit} keeps what the table has
     * @param batchSize how many changes are held before they are written
     * @param timeout how long a statement may take before it counts as an outage. Keep it well under Kafka's
     *     transaction timeout.
     */
    public record Options(
            String table,
            @Nullable String connection,
            @Nullable List<String> primaryKey,
            @Default("true") boolean createTable,
            @Default("fail") WhenAbsent whenAbsent,
            @Default("1000") int batchSize,
            @Default("5s") Duration timeout) {
        public Options {
            Checks.require(primaryKey == null || !primaryKey.isEmpty(), "\"primaryKey\" needs at least one attribute");
            Checks.require(batchSize > 0, "\"batchSize\" must be at least 1");
            Checks.require(
                    timeout.toSeconds() >= 1 && timeout.toHours() < 24, "\"timeout\" must be from 1s to under 1d");
        }
    }

    private ProcessorContext context;
    /** Null in a dry run whose table is yet to be created. */
    private @Nullable ChangeReader reader;

    /** Null in a dry run. */
    private @Nullable TableWriter writer;

    /** Whether attributes are taken for a table's row key by their names alone. */
    private boolean guessesRowKey;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        Options options = plan.options(Options.class);
        plan.writesTo("table " + options.table());
        plan.handlesDryRun();
        List<Integer> key;
        try {
            key = keyOf(plan, options);
        } catch (ConfigurationException e) {
            plan.problem("primaryKey", e.getMessage() + "\nthere are: " + plan.inputSpec());
            return;
        }
        plan.passesTable(key.stream()
                .map(i -> Expressions.attribute(plan, plan.inputSpec().getAttr(i)))
                .toList());
        try (Connection connection = plan.dataSource(options.connection()).getConnection()) {
            TargetTable table = new TargetTable(plan, connection, key);
            if (table.find(connection)) {
                table.check(connection, plan);
            } else if (options.createTable()) {
                table.creation(connection);
            } else {
                plan.problem("table", "there is no table " + options.table() + "; create it, or set createTable: true");
            }
        } catch (SQLException e) {
            throw DatabaseErrors.stopping("use the table " + options.table(), e);
        }
    }

    private static List<Integer> keyOf(StageContext context, Options options) {
        List<String> names = options.primaryKey();

        if (names == null && !context.input().rowKey().isEmpty()) {
            names = context.input().rowKey();
        }
        if (names == null && !isKeyedByAttributes(context)) {
            throw new ConfigurationException(
                    "name the attributes that tell rows apart, so that writing one again does no harm"
                            + (context.input().kind() == Input.Kind.TABLE
                                    ? "; none of them may be null\nfor totals without groups, add a constant; for an outer join of one row to many, nest the matches with into"
                                    : ""));
        }
        if (names == null) {
            names = context.inputKeyType().getFields().getAttrs().stream()
                    .map(AttrSpec::getName)
                    .toList();
        }
        return names.stream().map(context.inputSpec()::resolve).distinct().toList();
    }

    /** The key of a join's pairs, or of a stage's numbered outputs, is a struct that only the host has a use for. */
    private static boolean isKeyedByAttributes(StageContext context) {
        DataType key = context.inputKeyType();
        return key.getKind() == DataType.Kind.STRUCT
                && key.getFields().getNoAttrs() > 0
                && key.getFields().getAttrs().stream()
                        .allMatch(field -> context.inputSpec().getAttrs().stream()
                                .anyMatch(attr -> attr.getName().equalsIgnoreCase(field.getName())));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        Options options = context.options(Options.class);
        DataSource database = context.dataSource(options.connection());
        this.context = context;
        try {
            TargetTable table = findOrCreate(context, database, options);
            if (table == null) {
                LOG.warn(
                        "Step \"{}\" would create the table {}. Until that exists, a dry run checks no row against it",
                        context.stepId(),
                        options.table());
                return;
            }
            List<KeyEquality> equalities = table.keyEqualities(database);
            boolean comparesKeys =
                    equalities.stream().allMatch(part -> part.obstacle().isEmpty());
            this.guessesRowKey = options.primaryKey() == null
                    && context.input().kind() == Input.Kind.TABLE
                    && context.input().rowKey().isEmpty();
            this.reader = new ChangeReader(context, table, equalities, options.whenAbsent());
            this.writer = context.isDryRun() ? null : new TableWriter(context, database, table, comparesKeys, options);
        } catch (SQLException e) {
            throw DatabaseErrors.stopping("prepare the table " + options.table(), e);
        }
    }

    /** Null where a dry run would have created it. */
    private static @Nullable TargetTable findOrCreate(StageContext context, DataSource database, Options options)
            throws SQLException {
        try (Connection connection = database.getConnection()) {
            TargetTable table = new TargetTable(context, connection, keyOf(context, options));
            if (options.createTable() && !table.find(connection)) {
                if (context.isDryRun()) {
                    return null;
                }
                table.create(connection);
            }
            if (table.columns().isEmpty() && !table.find(connection)) {
                throw new ConfigurationException("there is no table " + options.table());
            }
            return table;
        }
    }

    @Override
    public Event processEvent(Event event) {
        // Here rather than after the record that filled the batch, since here the host waits out an outage.
        TableWriter batch = writer;
        if (batch != null && batch.isFull()) {
            batch.write();
        }
        if (guessesRowKey && !event.isDelete() && event.getKey() instanceof Struct key) {
            requireHeld(key, event);
        }
        Change change = reader == null ? null : reader.read(event);
        if (change != null && batch != null) {
            Deferred origin = context.defer();
            context.afterRecord(() -> batch.add(change, origin));
        }
        return event;
    }

    private static void requireHeld(Struct key, Event row) {
        for (AttrSpec part : key.getSpec().getAttrs()) {
            if (!Objects.deepEquals(
                    key.get(part.getName()), row.get(row.getSpec().resolve(part.getName())))) {
                throw new ConfigurationException(
                        "the attribute \"" + part.getName()
                                + "\" is not the part of the row key that has its name, so rows could overwrite each other; give a primaryKey");
            }
        }
    }

    @Override
    public void flush() {
        if (writer != null) {
            writer.write();
        }
    }
}
