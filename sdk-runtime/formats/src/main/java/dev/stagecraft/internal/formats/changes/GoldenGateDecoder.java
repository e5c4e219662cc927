package dev.stagecraft.internal.formats.changes;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.json.JsonObjectReader;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.JsonInput;
import dev.stagecraft.internal.formats.values.Mismatch;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads GoldenGate's JSON: operations with before and after images, and the row model's one flat image. */
public final class GoldenGateDecoder implements RowDecoder {
    private static final String OPERATION = "op_type";
    private static final String BEFORE = "before";
    private static final String AFTER = "after";
    /** Without one of these, a message that has no operation is more likely in another format than a description. */
    private static final Set<String> DESCRIPTION_FIELDS = Set.of("$schema", "columns", "ddl", "ddl_text");
    /** What stands beside the columns in the row model. */
    private static final Set<String> METADATA_FIELDS =
            Set.of(OPERATION, "table", "qual_table", "op_ts", "current_ts", "pos", "primary_keys", "tokens");

    /** Unless the option {@code metadata} asks for them. */
    private static final Set<String> UNREAD_FIELDS = Set.of("op_ts", "current_ts", "pos", "tokens");

    private final JsonObjectReader newRows;
    private final JsonObjectReader oldRows;
    private final ChangeOptions options;
    private final ChangeRows rows;
    private final TableChoice tables;
    private final ConnectValues connect;

    public GoldenGateDecoder(EventSpec spec, ConversionRules rules, ChangeOptions options) {
        this.newRows = new JsonObjectReader(spec, rules, FieldPath.ROOT);
        this.oldRows = new JsonObjectReader(ChangeRows.nullable(spec), rules, FieldPath.ROOT);
        this.options = options;
        this.rows = new ChangeRows(spec, rules, options);
        this.tables = new TableChoice(options);
        this.connect = new ConnectValues(rules.notation());
    }

    @Override
    public List<Row> decode(byte[] message) {
        return decode(message, true);
    }

    private List<Row> decode(byte[] message, boolean mayBeWrapped) {
        Change change = new Change();
        JsonInput.read(message, 0, message.length, change::read);
        Operation operation = change.operation;
        if (operation == null) {
            if (!change.hasImages() && DESCRIPTION_FIELDS.stream().anyMatch(change.fields::containsKey)) {
                return List.of();
            }
            if (mayBeWrapped
                    && change.fields.size() == 2
                    && change.fields.containsKey("schema")
                    && change.fields.get("payload") instanceof Map<?, ?> payload) {
                // The Kafka Connect Handler's envelope, whose schema says how decimals and times are written.
                Map<?, ?> schema = change.fields.get("schema") instanceof Map<?, ?> given ? given : null;
                return decode(
                        Json.writeBytes(connect.plain(payload, schema, DataType.JSON, null), WhenAbsent.FAIL), false);
            }
            throw new BadValueException(
                    OPERATION,
                    "expected a GoldenGate operation, but the field is missing; add ${optype[op_type]} to the handler's metaColumnsTemplate");
        }
        if (operation == Operation.NONE || !tables.reads(change.table())) {
            return List.of();
        }
        if (operation == Operation.TRUNCATE) {
            tables.truncated(change.table());
            return List.of();
        }
        if ((change.passedBefore && change.needsBefore()) || (change.passedAfter && change.needsAfter())) {
            // GoldenGate puts the images last, so only reordered messages are read twice.
            JsonInput.read(message, 0, message.length, change::readImages);
        }
        boolean delete = operation == Operation.DELETE;
        @Nullable
        Object[] values = !change.hasImages() ? flatImage(change, delete) : delete ? change.before : change.after;
        if (values == null) {
            throw ChangeRows.missingImage(delete);
        }
        return delete || change.before == null
                ? List.of(
                        operation == Operation.INSERT
                                ? rows.insert(values, change.fields)
                                : rows.row(values, delete, change.fields))
                : rows.update(change.before, values, change.keyColumns(), change.fields);
    }

    private @Nullable Object[] flatImage(Change change, boolean delete) {
        Map<String, @Nullable Object> columns = new LinkedHashMap<>(change.fields);
        columns.keySet().removeAll(METADATA_FIELDS);
        options.metadata().values().forEach(columns::remove);
        if (columns.keySet().stream().noneMatch(name -> rows.keepsUndeclared() || rows.attributeOf(name) != null)) {
            throw ChangeRows.missingImage(delete);
        }
        return rows.valuesOf(columns, delete);
    }

    private enum Operation {
        INSERT,
        UPDATE,
        DELETE,
        TRUNCATE,
        NONE;

        static Operation of(@Nullable Object code) {
            return switch (code instanceof String text ? text.toUpperCase(Locale.ROOT) : "") {
                case "I", "INSERT" -> INSERT;
                case "U", "UPDATE", "UPSERT" -> UPDATE;
                case "D", "DELETE" -> DELETE;
                case "T", "TRUNCATE" -> TRUNCATE;
                case "DDL", "METADATA" -> NONE;
                default ->
                    throw Mismatch.of("I, U, D, T, INSERT, UPDATE, UPSERT, DELETE or TRUNCATE", code)
                            .inField(OPERATION);
            };
        }
    }

    /** What has been found in a message. An image is read in place once it is known to be needed. */
    private final class Change {
        final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

        @Nullable
        Operation operation;

        @Nullable
        Object @Nullable [] before;

        @Nullable
        Object @Nullable [] after;

        boolean hasBefore;
        boolean hasAfter;
        boolean passedBefore;
        boolean passedAfter;

        Change read(JsonParser parser) throws IOException {
            JsonObjectReader.requireObject(parser);
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                if (name.equalsIgnoreCase(BEFORE)) {
                    hasBefore = once(hasBefore, name);
                    passedBefore = !needsBefore() || !isKnownToBeRead();
                    before = image(parser, name, passedBefore, oldRows);
                } else if (name.equalsIgnoreCase(AFTER)) {
                    hasAfter = once(hasAfter, name);
                    passedAfter = !needsAfter() || !isKnownToBeRead();
                    after = image(parser, name, passedAfter, newRows);
                } else if (name.equalsIgnoreCase(OPERATION)) {
                    JsonInput.put(fields, OPERATION, parser, JsonInput::value);
                    operation = Operation.of(fields.get(OPERATION));
                } else if (options.metadata().isEmpty() && UNREAD_FIELDS.contains(name)) {
                    parser.skipChildren();
                } else {
                    JsonInput.put(fields, name, parser, JsonInput::value);
                }
            }
            return this;
        }

        Change readImages(JsonParser parser) throws IOException {
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                if (name.equalsIgnoreCase(BEFORE)) {
                    before = image(parser, name, !needsBefore(), oldRows);
                } else if (name.equalsIgnoreCase(AFTER)) {
                    after = image(parser, name, !needsAfter(), newRows);
                } else {
                    parser.skipChildren();
                }
            }
            return this;
        }

        boolean hasImages() {
            return hasBefore || hasAfter;
        }

        boolean needsBefore() {
            return operation == Operation.DELETE
                    || (operation == Operation.UPDATE && !keyColumns().isEmpty());
        }

        boolean needsAfter() {
            return operation == Operation.INSERT || operation == Operation.UPDATE;
        }

        List<?> keyColumns() {
            return options.primaryKey().isEmpty() && fields.get("primary_keys") instanceof List<?> given
                    ? given
                    : options.primaryKey();
        }

        @Nullable
        String table() {
            return fields.getOrDefault("qual_table", fields.get("table")) instanceof String name ? name : null;
        }

        private boolean isKnownToBeRead() {
            return !tables.needsName() || (table() != null && tables.reads(table()));
        }

        private static @Nullable Object @Nullable [] image(
                JsonParser parser, String name, boolean pass, JsonObjectReader reader) throws IOException {
            if (pass || parser.hasToken(JsonToken.VALUE_NULL)) {
                parser.skipChildren();
                return null;
            }
            try {
                return reader.read(parser, true);
            } catch (BadValueException e) {
                throw e.inField(name);
            }
        }

        private static boolean once(boolean seen, String name) {
            if (seen) {
                throw JsonInput.duplicate(name);
            }
            return true;
        }
    }
}
