package dev.stagecraft.internal.formats.changes;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.json.JsonObjectReader;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.JsonInput;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads GoldenGate's bare JSON in one pass: an image goes straight into its values once it is known to be needed. */
final class GoldenGateJson {
    /** Unless the option {@code metadata} asks for them. */
    private static final Set<String> UNREAD_FIELDS = Set.of("op_ts", "current_ts", "pos", "tokens");

    private final JsonObjectReader newRows;
    private final JsonObjectReader oldRows;
    private final ChangeOptions options;
    private final TableChoice tables;

    GoldenGateJson(EventSpec spec, ConversionRules rules, ChangeOptions options, TableChoice tables) {
        this.newRows = new JsonObjectReader(spec, rules, FieldPath.ROOT);
        this.oldRows = new JsonObjectReader(ChangeRows.nullable(spec), rules, FieldPath.ROOT);
        this.options = options;
        this.tables = tables;
    }

    GoldenGateChange read(byte[] message) {
        GoldenGateChange change = new GoldenGateChange(options);
        JsonInput.read(message, 0, message.length, parser -> readFields(parser, change));
        boolean lacksImage = (change.hasBefore && change.before == null && change.needsBefore())
                || (change.hasAfter && change.after == null && change.needsAfter());
        if (lacksImage && tables.reads(change.table())) {
            // GoldenGate puts the images last, so it is mostly reordered messages that are read twice.
            JsonInput.read(message, 0, message.length, parser -> readImages(parser, change));
        }
        return change;
    }

    private GoldenGateChange readFields(JsonParser parser, GoldenGateChange change) throws IOException {
        JsonObjectReader.requireObject(parser);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            if (name.equalsIgnoreCase(GoldenGateChange.BEFORE)) {
                change.hasBefore = once(change.hasBefore, name);
                change.before = image(parser, name, change.needsBefore() && isKnownToBeRead(change), oldRows);
            } else if (name.equalsIgnoreCase(GoldenGateChange.AFTER)) {
                change.hasAfter = once(change.hasAfter, name);
                change.after = image(parser, name, change.needsAfter() && isKnownToBeRead(change), newRows);
            } else if (name.equalsIgnoreCase(GoldenGateChange.OPERATION)) {
                JsonInput.put(change.fields, GoldenGateChange.OPERATION, parser, JsonInput::value);
                change.operation = GoldenGateChange.Operation.of(change.fields.get(GoldenGateChange.OPERATION));
            } else if (options.metadata().isEmpty() && UNREAD_FIELDS.contains(name)) {
                parser.skipChildren();
            } else {
                JsonInput.put(change.fields, name, parser, JsonInput::value);
            }
        }
        return change;
    }

    private GoldenGateChange readImages(JsonParser parser, GoldenGateChange change) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            if (name.equalsIgnoreCase(GoldenGateChange.BEFORE)) {
                change.before = image(parser, name, change.needsBefore(), oldRows);
            } else if (name.equalsIgnoreCase(GoldenGateChange.AFTER)) {
                change.after = image(parser, name, change.needsAfter(), newRows);
            } else {
                parser.skipChildren();
            }
        }
        return change;
    }

    private boolean isKnownToBeRead(GoldenGateChange change) {
        return !tables.needsName() || (change.table() != null && tables.reads(change.table()));
    }

    private static @Nullable Object @Nullable [] image(
            JsonParser parser, String name, boolean isNeeded, JsonObjectReader reader) throws IOException {
        if (!isNeeded || parser.hasToken(JsonToken.VALUE_NULL)) {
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
