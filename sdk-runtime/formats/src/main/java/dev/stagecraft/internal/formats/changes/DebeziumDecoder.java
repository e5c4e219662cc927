package dev.stagecraft.internal.formats.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.JsonInput;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Debezium's JSON changes, bare or inside Kafka Connect's schema and payload. */
public final class DebeziumDecoder implements RowDecoder {
    private static final String UNAVAILABLE = "__debezium_unavailable_value";
    private static final String UNAVAILABLE_BYTES = Base64.getEncoder().encodeToString(UNAVAILABLE.getBytes(UTF_8));
    /** The placeholder takes the form of its column: text, bytes, an hstore, or an array of text, numbers or UUIDs. */
    private static final List<Object> PLACEHOLDERS = List.of(
            UNAVAILABLE,
            UNAVAILABLE_BYTES,
            Map.of(UNAVAILABLE, UNAVAILABLE),
            Json.write(Map.of(UNAVAILABLE, UNAVAILABLE)),
            List.of(UNAVAILABLE),
            List.of(UNAVAILABLE_BYTES),
            UNAVAILABLE.chars().boxed().toList(),
            List.of(UUID.nameUUIDFromBytes(UNAVAILABLE.getBytes(UTF_8)).toString()));

    /** A key or a value, and its schema if it came with one. */
    private record Payload(
            @Nullable Object content, @Nullable Map<?, ?> schema) {
        static Payload of(byte[] bytes) {
            Object json = JsonInput.read(bytes, 0, bytes.length, JsonInput::value);
            return json instanceof Map<?, ?> outer
                            && outer.size() == 2
                            && outer.containsKey("schema")
                            && outer.containsKey("payload")
                    ? new Payload(outer.get("payload"), outer.get("schema") instanceof Map<?, ?> schema ? schema : null)
                    : new Payload(json, null);
        }
    }

    private final ChangeOptions options;
    private final ChangeRows rows;
    private final TableChoice tables;
    private final ConnectValues values;

    public DebeziumDecoder(EventSpec spec, ConversionRules rules, ChangeOptions options) {
        this.options = options;
        this.rows = new ChangeRows(spec, rules, options);
        this.tables = new TableChoice(options);
        this.values = new ConnectValues(rules.notation());
    }

    /** Reads the keys of such changes. */
    public static ValueDecoder keys(DataType type, Notation notation) {
        ConnectValues values = new ConnectValues(notation);
        var converter = Converters.to(type, new ConversionRules(UndeclaredFields.IGNORED, notation), FieldPath.ROOT);
        return bytes -> {
            Payload key = Payload.of(bytes);
            return converter.convert(values.plain(key.content(), key.schema(), type, null));
        };
    }

    @Override
    public List<Row> decode(byte[] message) {
        return decode(message, null);
    }

    @Override
    public List<Row> decode(byte[] message, byte @Nullable [] key) {
        Payload payload = Payload.of(message);
        if (payload.content() == null) {
            // A tombstone, as a dump of the topic shows it.
            return List.of();
        }
        if (!(payload.content() instanceof Map<?, ?> change)) {
            throw Mismatch.of("a JSON object", payload.content());
        }
        Object code = change.get("op");
        if ("m".equals(code) || (code == null && isNoChange(change))) {
            return List.of();
        }
        if (!(code instanceof String operation)
                || !List.of("c", "r", "u", "d", "t").contains(operation)) {
            throw Mismatch.of(
                            "c, r, u, d, t or m",
                            code,
                            "rows that were taken out of their envelope have the format json")
                    .inField("op");
        }
        String table = tableOf(change);
        if (!tables.reads(table)) {
            return List.of();
        }
        if (operation.equals("t")) {
            tables.truncated(table);
            return List.of();
        }
        Map<Object, Map<?, ?>> schemas = ConnectValues.fieldsOf(payload.schema());
        boolean delete = operation.equals("d");
        Object given = change.get(delete ? "before" : "after");
        if (delete && given instanceof Map<?, ?> old && mayBeOfPostgres(change)) {
            given = PostgresDeletes.withoutFillers(
                    old, keyColumnsOf(key, old), ConnectValues.fieldsOf(schemas.get("before")));
        }
        @Nullable Object[] image = image(given, delete, schemas);
        return operation.equals("u") && !options.primaryKey().isEmpty() && change.get("before") != null
                ? rows.update(image(change.get("before"), true, schemas), image, options.primaryKey(), change)
                : List.of(
                        delete || operation.equals("u") ? rows.row(image, delete, change) : rows.insert(image, change));
    }

    /** A change of a schema, a heartbeat, or the mark of a transaction. */
    private static boolean isNoChange(Map<?, ?> message) {
        return message.containsKey("ddl")
                || message.containsKey("tableChanges")
                || message.keySet().equals(Set.of("ts_ms"))
                || (message.containsKey("id") && message.containsKey("event_count") && message.containsKey("status"));
    }

    private static boolean mayBeOfPostgres(Map<?, ?> change) {
        Object connector = change.get("source") instanceof Map<?, ?> source ? source.get("connector") : null;
        return connector == null || connector.equals("postgresql");
    }

    private Collection<?> keyColumnsOf(byte @Nullable [] key, Map<?, ?> image) {
        Set<Object> columns = new HashSet<>(options.primaryKey());
        try {
            if (key != null && Payload.of(key).content() instanceof Map<?, ?> fields) {
                fields.keySet().stream().filter(image::containsKey).forEach(columns::add);
            }
        } catch (BadValueException notJson) {
            return options.primaryKey();
        }
        return columns;
    }

    private @Nullable Object[] image(@Nullable Object image, boolean old, Map<Object, Map<?, ?>> schemas) {
        String name = old ? "before" : "after";

        if (image == null) {
            throw ChangeRows.missingImage(old);
        }
        if (!(image instanceof Map<?, ?> given)) {
            throw Mismatch.of("a JSON object", image).inField(name);
        }
        Map<Object, Map<?, ?>> columnSchemas = ConnectValues.fieldsOf(schemas.get(name));
        Map<String, @Nullable Object> columns = new LinkedHashMap<>();
        try {
            given.forEach((column, value) -> {
                if (value == null || !PLACEHOLDERS.contains(value)) {
                    columns.put(column.toString(), column(column.toString(), value, columnSchemas.get(column)));
                }
            });
            return rows.valuesOf(columns, old);
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    private @Nullable Object column(String name, @Nullable Object value, @Nullable Map<?, ?> schema) {
        AttrSpec attribute = rows.attributeOf(name);
        try {
            if (attribute != null) {
                return values.plain(
                        value, schema, attribute.getType(), options.timeUnits().get(attribute.getName()));
            }
            return rows.keepsUndeclared()
                    ? Converters.to(DataType.JSON).convert(values.plain(value, schema, DataType.JSON, null))
                    : null;
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    private static @Nullable String tableOf(Map<?, ?> change) {
        return change.get("source") instanceof Map<?, ?> source && source.get("table") != null
                ? Stream.of("db", "schema", "table")
                        .map(source::get)
                        .filter(Objects::nonNull)
                        .map(String::valueOf)
                        .collect(joining("."))
                : null;
    }
}
