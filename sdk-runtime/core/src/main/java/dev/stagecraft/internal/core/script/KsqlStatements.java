package dev.stagecraft.internal.core.script;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads {@code CREATE STREAM} and {@code CREATE TABLE} as ksqlDB spells them. */
final class KsqlStatements {
    private final Script script;
    private final Statement statement;
    private final Dialect dialect;
    private final Map<String, Node.Scalar> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private boolean isTable;

    KsqlStatements(Script script, Statement statement) {
        this.script = script;
        this.statement = statement;
        this.dialect = script.dialect();
    }

    Command create() {
        boolean replaces = statement.take("OR", "REPLACE");
        statement.take("SOURCE");
        isTable = statement.take("TABLE");
        if (!isTable && !statement.take("STREAM")) {
            throw statement.unexpected("STREAM or TABLE");
        }
        boolean mayExist = statement.take("IF", "NOT", "EXISTS");
        Statement.Name name = statement.name();
        if (mayExist && script.defines(name.text())) {
            statement.rest(0);
            return new Command.None();
        }
        List<Columns.Column> columns = Columns.of(statement, dialect);
        if (statement.take("WITH")) {
            statement.list(this::property);
        }
        String spelt = dialect == Dialect.KSQL ? name.upperCase() : name.text();
        if (!statement.isAt("AS")) {
            ScriptInput input = input(columns, name.location());
            String id = script.claim(spelt, replaces, name.location());
            script.steps.declared.put(
                    id, new ScriptSteps.Declared(id, input, dialect == Dialect.KSQL ? dialect : Dialect.STAGECRAFT));
            return input.newTopic() == null ? new Command.None() : new Command.Create(input);
        }
        if (!columns.isEmpty()) {
            throw statement.problem("AS SELECT takes its columns from the query, so leave the list out");
        }
        statement.expect("AS");
        return derive(spelt, replaces, script.query(statement, 0), name.location());
    }

    private Node.Scalar property() {
        Statement.Name name = statement.name();
        statement.expect("=");
        Node.Scalar value = statement.value();
        if (properties.put(name.text(), value) != null) {
            throw ProblemsException.at(name.location(), name.text() + " is given twice");
        }
        return value;
    }

    /** @param role KEY or VALUE */
    private Optional<String> format(String role) {
        return Optional.ofNullable(properties.remove(role + "_FORMAT"))
                .or(() -> Optional.ofNullable(properties.get("FORMAT")))
                .map(Formats::named);
    }

    private Map<String, Object> newTopic(boolean isCompacted) {
        Map<String, Object> options = new LinkedHashMap<>();
        Optional.ofNullable(properties.remove("PARTITIONS")).ifPresent(value -> options.put("partitions", value));
        Optional.ofNullable(properties.remove("REPLICAS")).ifPresent(value -> options.put("replicationFactor", value));
        Map<String, Object> config = new TreeMap<>(isCompacted ? Map.of("cleanup.policy", "compact") : Map.of());
        Optional.ofNullable(properties.remove("RETENTION_MS")).ifPresent(value -> config.put("retention.ms", value));
        if (!config.isEmpty()) {
            options.put("config", config);
        }
        return options;
    }

    private Command derive(String name, boolean replaces, Query query, Location location) {
        Node.Scalar time = properties.get("TIMESTAMP");
        if (time != null) {
            throw ProblemsException.at(
                    time.location(),
                    "a result keeps the time of its events; give TIMESTAMP where the stream is declared on its topic");
        }
        Formats formats = script.steps.formatsOf(query);
        formats = format("KEY").map(formats::withKey).orElse(formats);
        formats = format("VALUE").map(formats::withValue).orElse(formats);
        properties.remove("FORMAT");
        Object topic = requireNonNullElse(properties.remove("KAFKA_TOPIC"), name);
        Map<String, Object> newTopic = newTopic(isTable && !statement.has("WINDOW"));
        Map<String, Object> more = new LinkedHashMap<>(newTopic.isEmpty() ? Map.of() : Map.of("newTopic", newTopic));
        more.putAll(properties);
        String id = script.claim(name, replaces, location);
        script.steps.derived.put(id, new ScriptSteps.Derived(id, new ArrayList<>(List.of(query)), formats));
        return Insertion.write(script, id, topic, formats, List.of(), more, location);
    }

    private ScriptInput input(List<Columns.Column> columns, Location location) {
        Map<String, Object> options = new LinkedHashMap<>();
        boolean isFile = properties.containsKey("PATH");
        Node.Scalar place = properties.remove(isFile ? "PATH" : "KAFKA_TOPIC");
        if (place == null) {
            throw ProblemsException.at(
                    location, "say what it reads: WITH (KAFKA_TOPIC = '...'), or WITH (PATH = '...') for a file");
        }
        options.put(isFile ? "path" : "topic", place);
        String valueFormat = isFile ? "" : format("VALUE").orElse("json");
        // A file has no keys, and a change holds its own.
        boolean holdsItsKey = isFile || Formats.isChangeData(valueFormat);
        List<Columns.Column> keys =
                columns.stream().filter(Columns.Column::isKey).toList();
        List<Columns.Column> values = columns.stream()
                .filter(column -> holdsItsKey || !column.isKey())
                .toList();
        if (!isFile) {
            options.put("format", valueFormat.equals(Formats.PLAIN) ? plainFor(values, location) : valueFormat);
            options.put("extraFields", "ignore");
        }
        if (!values.isEmpty()) {
            options.put("spec", Columns.specOf(values).toString());
        }
        String keyFormat = holdsItsKey ? Formats.PLAIN : format("KEY").orElse(Formats.PLAIN);
        if (holdsItsKey && !keys.isEmpty()) {
            options.put("primaryKey", keys.stream().map(Columns.Column::name).toList());
        } else if (!keys.isEmpty() || Formats.hasSchema(keyFormat)) {
            options.put("keyFormat", keyFormat.equals(Formats.PLAIN) ? plainFor(keys, location) : keyFormat);
            if (!keys.isEmpty() && Formats.holdsAnyType(keyFormat)) {
                options.put("keyType", keys.size() == 1 ? keys.get(0).type() : DataType.struct(Columns.specOf(keys)));
            }
        }
        options.put("as", isTable ? "table" : "stream");
        if (!isTable && !holdsItsKey) {
            options.put("tombstones", "drop");
        }
        time(columns).ifPresent(time -> options.put("time", time));
        Map<String, Object> newTopic = properties.containsKey("PARTITIONS") ? newTopic(isTable) : null;
        Stream.of("REPLICAS", "RETENTION_MS").forEach(properties::remove);
        if (!isFile) {
            properties.remove("FORMAT");
        }
        properties.forEach(
                (name, value) -> options.put(isFile && name.matches("(?i)(VALUE_)?FORMAT") ? "format" : name, value));
        List<String> keyColumns = holdsItsKey
                ? List.of()
                : keys.isEmpty() && Formats.hasSchema(keyFormat)
                        ? List.of("ROWKEY")
                        : keys.stream().map(Columns.Column::name).toList();
        return new ScriptInput(
                isFile ? "file" : "kafka",
                options,
                columns.stream().map(Columns.Column::name).toList(),
                keyColumns,
                viewOf(keyColumns, values),
                newTopic,
                location);
    }

    private static String plainFor(List<Columns.Column> columns, Location location) {
        if (columns.size() != 1) {
            throw ProblemsException.at(location, "the format KAFKA holds one column; for several, choose JSON or AVRO");
        }
        return Formats.plainFor(columns.get(0).type(), columns.get(0).location());
    }

    private Optional<String> time(List<Columns.Column> columns) {
        Node.Scalar given = properties.remove("TIMESTAMP");
        Node.Scalar pattern = given == null ? null : properties.remove("TIMESTAMP_FORMAT");
        if (given == null) {
            return Optional.empty();
        }
        String name = given.text().replace("`", "");
        Optional<Columns.Column> column = columns.stream()
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst();
        DataType.Kind kind = column.map(each -> each.type().getKind()).orElse(DataType.Kind.JSON);
        String value = column.filter(each -> each.isKey() && !properties.containsKey("PATH"))
                        .isPresent()
                ? "_key"
                : Expr.quote(name);
        return Optional.of(
                pattern != null
                        ? "PARSE_TIMESTAMP(" + value + ", '" + pattern.text().replace("'", "''") + "')"
                        : kind == DataType.Kind.LONG
                                ? "FROM_EPOCH_MILLIS(" + value + ")"
                                : kind == DataType.Kind.TIMESTAMP ? value : "CAST(" + value + " AS timestamp)");
    }

    private static String viewOf(List<String> keys, List<Columns.Column> values) {
        Function<String, String> ofKey = name -> keys.size() == 1 ? "_key" : "_key." + Names.backticked(name);
        Stream<String> rest =
                values.isEmpty() ? Stream.of("*") : values.stream().map(column -> Names.backticked(column.name()));
        return Stream.concat(keys.stream().map(name -> ofKey.apply(name) + " AS " + Names.backticked(name)), rest)
                        .collect(joining(", ", "SELECT ", " FROM %s"))
                + (keys.size() > 1 ? keys.stream().map(ofKey).collect(joining(", ", " PARTITION BY ", "")) : "");
    }
}
