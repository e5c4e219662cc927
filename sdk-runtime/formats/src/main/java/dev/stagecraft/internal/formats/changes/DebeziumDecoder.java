package dev.stagecraft.internal.formats.changes;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.connect.ConnectValues;
import dev.stagecraft.internal.formats.connect.Payload;
import dev.stagecraft.internal.formats.connect.Placeholder;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Debezium's changes. */
public final class DebeziumDecoder implements RowDecoder {
    private static final Set<String> OPERATIONS = Set.of("c", "r", "u", "d", "t");

    private final ChangeFeed feed;
    private final ChangeOptions options;
    private final ChangeRows rows;
    private final TableChoice tables;
    private final ConnectValues values;
    private final MongoDocuments documents;

    DebeziumDecoder(ChangeFeed feed, EventSpec spec, ConversionRules rules, ChangeOptions options) {
        this.feed = feed;
        this.options = options;
        this.rows = new ChangeRows(spec, rules, options);
        this.tables = new TableChoice(options);
        this.values = ConnectValues.ofDebezium(rules.notation());
        this.documents = new MongoDocuments(spec, rows, options);
    }

    /** Reads the keys of such changes. */
    public static ValueDecoder keys(Payload.Reader reader, DataType type, Notation notation) {
        ConnectValues values = ConnectValues.ofDebezium(notation);
        Converter converter =
                Converters.to(type, new ConversionRules(UndeclaredFields.IGNORED, notation), FieldPath.ROOT);
        return bytes -> {
            Payload key = reader.read(bytes);
            return converter.convert(values.plain(key.content(), key.type(), type, ""));
        };
    }

    @Override
    public List<Row> decode(byte[] message) {
        return decode(message, null);
    }

    @Override
    public List<Row> decode(byte[] message, byte @Nullable [] key) {
        Payload payload = feed.read(message);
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
        if (!(code instanceof String operation) || !OPERATIONS.contains(operation)) {
            throw Mismatch.of(
                            "c, r, u, d, t or m",
                            code,
                            "rows that were taken out of their envelope have the format "
                                    + (feed.values() == null ? "json" : "avro"))
                    .inField("op");
        }
        Map<?, ?> source = change.get("source") instanceof Map<?, ?> given ? given : Map.of();
        String table = tableOf(source);
        if (!tables.reads(table)) {
            return List.of();
        }
        if (operation.equals("t")) {
            tables.truncated(table);
            return List.of();
        }
        boolean delete = operation.equals("d");
        if (source.get("collection") != null || "mongodb".equals(source.get("connector"))) {
            @Nullable Object[] document = documents.valuesOf(change, delete, () -> fieldsOf(key));
            return List.of(
                    delete || operation.equals("u")
                            ? rows.row(document, delete, change)
                            : rows.insert(document, change));
        }
        Object given = change.get(delete ? "before" : "after");
        if (delete && given instanceof Map<?, ?> old && mayBeOfPostgres(source)) {
            Set<Object> keyColumns = new HashSet<>(options.primaryKey());
            fieldsOf(key).keySet().stream().filter(old::containsKey).forEach(keyColumns::add);
            given = PostgresDeletes.withoutFillers(
                    old, keyColumns, payload.type().field("before"));
        }
        @Nullable Object[] image = image(given, delete, payload.type());
        return operation.equals("u") && !options.primaryKey().isEmpty() && change.get("before") != null
                ? rows.update(image(change.get("before"), true, payload.type()), image, options.primaryKey(), change)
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

    private static boolean mayBeOfPostgres(Map<?, ?> source) {
        return source.get("connector") == null || source.get("connector").equals("postgresql");
    }

    /** None for a key in another format. */
    private Map<?, ?> fieldsOf(byte @Nullable [] key) {
        try {
            return key != null && feed.keys().read(key).content() instanceof Map<?, ?> fields ? fields : Map.of();
        } catch (BadValueException otherFormat) {
            return Map.of();
        }
    }

    private @Nullable Object[] image(@Nullable Object image, boolean old, ConnectType change) {
        String name = old ? "before" : "after";
        if (image == null) {
            throw ChangeRows.missingImage(old);
        }
        if (!(image instanceof Map<?, ?> given)) {
            throw Mismatch.of("a JSON object", image).inField(name);
        }
        ConnectType own = change.field(name);
        ConnectType latest = options.latest().field(name);
        Map<?, ?> columns = new LinkedHashMap<>(old ? given : ChangeRows.withAddedColumns(given, own, latest));
        columns.values().removeIf(Placeholder::is);
        try {
            return rows.valuesOf(
                    columns,
                    old,
                    (column, value, wanted, attribute) -> values.plain(
                            value, (own.fields().containsKey(column) ? own : latest).field(column), wanted, attribute));
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    private static @Nullable String tableOf(Map<?, ?> source) {
        return source.get("table") == null && source.get("collection") == null
                ? null
                : Stream.of("db", "schema", "table", "collection")
                        .map(source::get)
                        .filter(Objects::nonNull)
                        .map(String::valueOf)
                        .collect(joining("."));
    }
}
