package dev.stagecraft.internal.formats.connect;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.formats.values.Containers;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.Texts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns values as Kafka Connect stores them into values that the common rules convert without a guess. It is thread-safe. */
public final class ConnectValues {
    /** Guesses nothing where a schema names no {@link LogicalType}, and leaves alone the fields that the wanted type lacks. */
    public static final ConnectValues BY_SCHEMA = new ConnectValues(null);

    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]+={0,2}");
    private static final Pattern PADDED = Pattern.compile("(-?\\d++)\\.0++");
    private static final Pattern HEX = Pattern.compile("[0-9a-f]+");
    private static final Set<Kind> NUMBERS = Set.of(Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE, Kind.DECIMAL);

    /** Null unless the values are Debezium's. */
    private final @Nullable Notation notation;

    private ConnectValues(@Nullable Notation notation) {
        this.notation = notation;
    }

    /** Also knows what Debezium does with values whose schema names no type, or that have no schema. */
    public static ConnectValues ofDebezium(Notation notation) {
        return new ConnectValues(notation);
    }

    /** @param attribute the path of the value, with dots; empty for a whole row or key */
    public @Nullable Object plain(@Nullable Object value, ConnectType schema, DataType wanted, String attribute) {
        if (value == null) {
            return null;
        }
        LogicalType logical = LogicalType.named(schema.name());
        if (logical != null) {
            // Outside a feed of changes, text has always been that of the stored value.
            boolean isAsStored = notation == null
                    && wanted.getKind() == Kind.STRING
                    && logical.isDebeziums()
                    && !(value instanceof Map);
            return isAsStored ? value : logical.read(value, schema, wanted);
        }
        if (value instanceof List<?> items) {
            return schema.stored().getKind() == Kind.MAP
                    ? object(entriesOf(items), schema, wanted, attribute)
                    : list(items, schema, wanted, attribute);
        }
        if (value instanceof Map<?, ?> fields) {
            return NUMBERS.contains(wanted.getKind()) && fields.containsKey("value")
                    ? ConnectNumbers.decimal(fields.get("value"), fields.get("scale"))
                    : object(fields, schema, wanted, attribute);
        }
        if (wanted.getKind() == Kind.BYTES && value instanceof String text) {
            return base64(text, schema);
        }
        if (NUMBERS.contains(wanted.getKind())
                && value instanceof String text
                && text.length() > Limit.NUMBER_LENGTH.value()) {
            // Padded to the scale that PostgreSQL's driver reports for a negative one.
            Matcher padded = PADDED.matcher(text);
            return padded.matches() ? padded.group(1) : text;
        }
        return notation == null ? value : unnamed(value, schema, wanted, notation, attribute);
    }

    private List<@Nullable Object> list(List<?> items, ConnectType schema, DataType wanted, String attribute) {
        DataType element = wanted.getKind() == Kind.ARRAY ? wanted.getElement() : DataType.JSON;
        return Containers.toList(
                items,
                item -> plain(item, requireNonNullElse(schema.element(), ConnectType.UNKNOWN), element, attribute));
    }

    private Map<String, @Nullable Object> object(
            Map<?, ?> given, ConnectType schema, DataType wanted, String attribute) {
        FieldMatcher matcher = wanted.getKind() == Kind.STRUCT ? FieldMatcher.of(wanted.getFields()) : null;
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        given.forEach((key, value) -> {
            String name = String.valueOf(key);
            int index = matcher == null ? -1 : matcher.fieldOf(name);
            DataType type = index >= 0
                    ? wanted.getFields().getAttr(index).getType()
                    : wanted.getKind() == Kind.MAP ? wanted.getElement() : DataType.JSON;
            try {
                boolean isLeftAlone = notation == null && matcher != null && index < 0;
                fields.put(
                        name,
                        isLeftAlone
                                ? value
                                : plain(
                                        value,
                                        schema.field(name),
                                        type,
                                        matcher == null && !attribute.isEmpty()
                                                ? attribute
                                                : new FieldPath(attribute)
                                                        .field(name)
                                                        .text()));
            } catch (BadValueException e) {
                throw e.inField(name);
            }
        });
        return fields;
    }

    /** A map whose keys are not text is written as pairs in JSON, and as records in Avro. */
    private static Map<String, @Nullable Object> entriesOf(List<?> items) {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (Object item : items) {
            List<?> pair = item instanceof Map<?, ?> record
                    ? new ArrayList<>(record.values())
                    : item instanceof List<?> list ? list : List.of();
            if (pair.size() != 2 || pair.get(0) == null) {
                throw Mismatch.of("a key and a value", item);
            }
            entries.put(Texts.toText(pair.get(0)), pair.get(1));
        }
        return entries;
    }

    private static Object unnamed(
            Object value, ConnectType schema, DataType wanted, Notation notation, String attribute) {
        Kind kind = wanted.getKind();
        if (ConnectTimes.isTime(wanted)) {
            return ConnectTimes.readUnnamed(value, notation.unitAt(new FieldPath(attribute)), wanted);
        }
        if (kind == Kind.BOOLEAN && value instanceof Integer bit && (bit == 0 || bit == 1)) {
            return bit == 1;
        }
        return value instanceof String text && NUMBERS.contains(kind) ? number(text, schema, kind, notation) : value;
    }

    private String base64(String text, ConnectType schema) {
        if (notation != null
                && schema.stored().getKind() == Kind.STRING
                && HEX.matcher(text).matches()) {
            throw Mismatch.of(
                    "bytes in base64", text, "under binary.handling.mode=hex this is hexadecimal, so declare a string");
        }
        // The mode base64-url-safe.
        return text.replace('-', '+').replace('_', '/');
    }

    private static String number(String text, ConnectType schema, Kind kind, Notation notation) {

        boolean stated = schema.isKnown()
                || notation.decimalMark() != null
                || (notation.base64Decimals() && kind == Kind.DECIMAL);
        if (!stated && text.length() % 4 == 0 && BASE64.matcher(text).matches() && !text.equals("Infinity")) {
            throw Mismatch.of(
                    "a number",
                    text,
                    "without its schema this may be base64; declare a decimal and set base64Decimals: true, or set"
                            + " decimalMark: point if numbers are plain text");
        }
        return text;
    }
}
