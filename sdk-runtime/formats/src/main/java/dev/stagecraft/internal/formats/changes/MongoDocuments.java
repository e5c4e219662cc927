package dev.stagecraft.internal.formats.changes;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.values.Containers;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.Texts;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The images of Debezium's connector for MongoDB, which are whole documents as text in MongoDB's extended JSON. */
final class MongoDocuments {
    static final String ID = "_id";

    /** A string, or else a number that JSON does not have. */
    private static final Pattern NOT_FINITE = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(-?Infinity|NaN)");

    private static final Set<String> WRAPPERS =
            Set.of("$oid", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal", "$uuid", "$symbol", "$code");

    private final EventSpec spec;
    private final ChangeRows rows;
    private final ChangeOptions options;

    MongoDocuments(EventSpec spec, ChangeRows rows, ChangeOptions options) {
        this.spec = spec;
        this.rows = rows;
        this.options = options;
    }

    /** @param key the fields of the message's key */
    @Nullable
    Object[] valuesOf(Map<?, ?> change, boolean delete, Supplier<Map<?, ?>> key) {
        String name = delete ? "before" : "after";
        try {
            if (change.get(name) instanceof String text) {
                return whole(parse(text), delete);
            }
            if (delete && key.get().get("id") instanceof String id) {
                return read(Collections.singletonMap(ID, parse(id)), true);
            }
            throw new BadValueException(
                    delete
                            ? "a delete has no document, so it needs the message's key, or a capture.mode with the pre-image"
                            : "the change has no document; capture.mode must be change_streams_update_full, and the document must outlive its update");
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    /** A field that a document lacks is null, where a column that a row lacks was not captured. */
    private @Nullable Object[] whole(@Nullable Object document, boolean delete) {
        if (!(document instanceof Map<?, ?> fields)) {
            throw Mismatch.of("a document", document);
        }
        @Nullable Object[] values = read(fields, delete);
        for (int i = 0; i < values.length; i++) {
            AttrSpec attr = spec.getAttr(i);
            if (values[i] instanceof Absent && !options.metadata().containsKey(attr.getName())) {
                if (!delete && !attr.getType().isNullable()) {
                    throw Mismatch.missing(attr.getName(), Mismatch.nameOf(attr.getType()) + " not null");
                }
                values[i] = null;
            }
        }
        return values;
    }

    private @Nullable Object[] read(Map<?, ?> fields, boolean old) {
        return rows.valuesOf(fields, old, (column, value, wanted, attribute) -> plain(value, wanted));
    }

    private static @Nullable Object parse(String text) {
        boolean isPlainJson = !text.contains("NaN") && !text.contains("Infinity");
        return Json.parse(
                isPlainJson
                        ? text
                        : NOT_FINITE.matcher(text).replaceAll(found -> found.group(1) == null ? "$0" : "\"$1\""));
    }

    /** Unwraps a value such as {@code {"$oid": "..."}} where a single value is wanted. */
    private static @Nullable Object plain(@Nullable Object value, DataType wanted) {
        if (value instanceof List<?> items && wanted.getKind() == DataType.Kind.ARRAY) {
            return Containers.toList(items, item -> plain(item, wanted.getElement()));
        }
        if (!(value instanceof Map<?, ?> object)) {
            return value;
        }
        return switch (wanted.getKind()) {
            case JSON, ARRAY -> value;
            case MAP -> Containers.toMap(object, item -> plain(item, wanted.getElement()));
            case STRUCT -> struct(object, wanted.getFields());
            default -> unwrapped(object, wanted);
        };
    }

    private static Map<Object, @Nullable Object> struct(Map<?, ?> object, EventSpec wanted) {
        FieldMatcher matcher = FieldMatcher.of(wanted);
        Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
        object.forEach((name, value) -> {
            int index = matcher.fieldOf(String.valueOf(name));
            fields.put(
                    name, index < 0 ? value : plain(value, wanted.getAttr(index).getType()));
        });
        return fields;
    }

    private static @Nullable Object unwrapped(Map<?, ?> object, DataType wanted) {
        if (object.get("$binary") instanceof Map<?, ?> binary) {
            return binary(binary.get("base64"), binary.get("subType"), wanted);
        }
        if (object.containsKey("$binary")) {
            return binary(object.get("$binary"), object.get("$type"), wanted);
        }
        if (object.containsKey("$date")) {
            Object date = plain(object.get("$date"), DataType.LONG);
            boolean isText = date instanceof String text && text.contains(":");
            return date == null || isText ? date : Instant.ofEpochMilli(Numbers.toLong(date));
        }
        if (object.get("$timestamp") instanceof Map<?, ?> parts
                && parts.get("t") instanceof Number seconds
                && wanted.getKind() == DataType.Kind.TIMESTAMP) {
            return Instant.ofEpochSecond(Numbers.toLong(seconds));
        }
        boolean isWrapper = object.size() == 1
                && WRAPPERS.contains(String.valueOf(object.keySet().iterator().next()));
        return isWrapper ? object.values().iterator().next() : object;
    }

    /** The subtype 4 is a UUID. */
    private static @Nullable Object binary(@Nullable Object base64, @Nullable Object subtype, DataType wanted) {
        if (base64 == null || !"04".equals(subtype) || wanted.getKind() != DataType.Kind.STRING) {
            return base64;
        }
        ByteBuffer halves = ByteBuffer.wrap(Texts.toBytes(base64));
        return halves.remaining() == 2 * Long.BYTES ? new UUID(halves.getLong(), halves.getLong()).toString() : base64;
    }
}
