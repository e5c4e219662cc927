package dev.stagecraft.internal.formats.changes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.changes.GoldenGateChange.Operation;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.connect.ConnectValues;
import dev.stagecraft.internal.formats.connect.Payload;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Mismatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads GoldenGate's changes: operations with before and after images, and the row model's one flat image. */
final class GoldenGateDecoder implements RowDecoder {
    /** Without one of these, a message that has no operation is more likely in another format than a description. */
    private static final Set<String> DESCRIPTION_FIELDS = Set.of("$schema", "columns", "ddl", "ddl_text");

    private final ChangeFeed feed;
    private final ChangeOptions options;
    private final ChangeRows rows;
    private final TableChoice tables;
    private final GoldenGateJson json;

    GoldenGateDecoder(ChangeFeed feed, EventSpec spec, ConversionRules rules, ChangeOptions options) {
        this.feed = feed;
        this.options = options;
        this.rows = new ChangeRows(spec, rules, options);
        this.tables = new TableChoice(options);
        this.json = new GoldenGateJson(spec, rules, options, tables);
    }

    @Override
    public List<Row> decode(byte[] message) {
        if (feed.values() == null && !new String(message, ISO_8859_1).contains(GoldenGateChange.MISSING_FLAG)) {
            GoldenGateChange change = json.read(message);
            if (!Payload.isEnvelope(change.fields)) {
                return rowsOf(change, ConnectType.UNKNOWN);
            }
        }
        try {
            Payload payload = feed.read(message);
            return payload.content() == null ? List.of() : rowsOf(changeOf(payload), payload.type());
        } catch (GoldenGateWrapper.OtherSchemaException e) {
            if (tables.needsName() && !tables.reads(e.table)) {
                return List.of();
            }
            throw new BadValueException(
                    "the change of " + Values.describe(e.table)
                            + " was written with another schema than the one given; for another table, choose one with the option \"table\"");
        }
    }

    private GoldenGateChange changeOf(Payload payload) {
        if (!(payload.content() instanceof Map<?, ?> content)) {
            throw Mismatch.of("a JSON object", payload.content());
        }
        GoldenGateChange change = new GoldenGateChange(options);
        Map<String, @Nullable Object> images = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        content.forEach((key, value) -> {
            String name = String.valueOf(key);
            if (name.equalsIgnoreCase(GoldenGateChange.BEFORE) || name.equalsIgnoreCase(GoldenGateChange.AFTER)) {
                images.put(name, value);
            } else if (name.equalsIgnoreCase(GoldenGateChange.OPERATION)) {
                change.fields.put(GoldenGateChange.OPERATION, value);
                change.operation = Operation.of(value);
            } else {
                change.fields.put(name, value);
            }
        });
        change.hasBefore = images.containsKey(GoldenGateChange.BEFORE);
        change.hasAfter = images.containsKey(GoldenGateChange.AFTER);
        if (change.needsBefore() && tables.reads(change.table())) {
            change.before = image(GoldenGateChange.BEFORE, images, payload.type());
        }
        if (change.needsAfter() && tables.reads(change.table())) {
            change.after = image(GoldenGateChange.AFTER, images, payload.type());
        }
        return change;
    }

    private List<Row> rowsOf(GoldenGateChange change, ConnectType type) {
        Operation operation = change.operation;
        if (operation == null) {
            if (!change.hasImages() && DESCRIPTION_FIELDS.stream().anyMatch(change.fields::containsKey)) {
                return List.of();
            }
            throw new BadValueException(
                    GoldenGateChange.OPERATION,
                    "expected a GoldenGate operation, but the field is missing; " + GoldenGateChange.ADD_OPERATION);
        }
        if (operation == Operation.NONE || !tables.reads(change.table())) {
            return List.of();
        }
        if (operation == Operation.TRUNCATE) {
            tables.truncated(change.table());
            return List.of();
        }
        boolean delete = operation == Operation.DELETE;
        @Nullable
        Object[] values = !change.hasImages() ? flatImage(change, delete, type) : delete ? change.before : change.after;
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

    private @Nullable Object @Nullable [] image(String name, Map<String, @Nullable Object> images, ConnectType change) {
        Object image = images.get(name);
        try {
            if (image instanceof Map<?, ?> columns) {
                return valuesOf(
                        columns,
                        name.equals(GoldenGateChange.BEFORE),
                        change.field(name),
                        options.latest().field(name));
            }
            if (image != null) {
                throw Mismatch.of("a JSON object", image);
            }
            return null;
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    private @Nullable Object[] flatImage(GoldenGateChange change, boolean delete, ConnectType type) {
        Map<String, @Nullable Object> columns = new LinkedHashMap<>(change.fields);
        columns.keySet().removeAll(GoldenGateChange.METADATA_FIELDS);
        options.metadata().values().forEach(columns::remove);
        if (columns.keySet().stream().noneMatch(name -> rows.keepsUndeclared() || rows.attributeOf(name) != null)) {
            throw ChangeRows.missingImage(delete);
        }
        return valuesOf(columns, delete, type, options.latest());
    }

    private @Nullable Object[] valuesOf(Map<?, ?> image, boolean old, ConnectType own, ConnectType latest) {
        Map<?, ?> whole = old ? image : ChangeRows.withAddedColumns(image, own, latest);
        Map<?, ?> columns = new LinkedHashMap<>(whole);
        for (Object column : whole.keySet()) {
            String flag = column + GoldenGateChange.MISSING_FLAG;
            // A spec that declares the flag deals with it itself.
            if (whole.containsKey(flag)
                    && rows.attributeOf(flag) == null
                    && Boolean.TRUE.equals(columns.remove(flag))) {
                columns.remove(column);
            }
        }
        return rows.valuesOf(
                columns,
                old,
                (column, value, wanted, attribute) -> own.isKnown()
                        ? ConnectValues.BY_SCHEMA.plain(
                                value,
                                (own.fields().containsKey(column) ? own : latest).field(column),
                                wanted,
                                attribute)
                        : value);
    }
}
