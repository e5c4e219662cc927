package dev.stagecraft.internal.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.Texts;
import dev.stagecraft.internal.formats.values.TimeScale;
import dev.stagecraft.internal.formats.values.Times;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** The writers of every schema that holds no other. */
final class ScalarWriters {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final int MOST_SYMBOLS_SHOWN = 10;

    private ScalarWriters() {}

    static DatumWriter of(Schema schema, WhenAbsent whenAbsent) {
        TimeScale scale = AvroKind.scaleOf(schema);
        return switch (AvroKind.of(schema)) {
            case NULL ->
                (value, encoding) -> {
                    if (value != null) {
                        throw Mismatch.of("null", value);
                    }
                };
            case BOOLEAN -> writer(schema, Texts::toBoolean, AvroOutput::writeBoolean);
            case INT -> writer(schema, Numbers::toInt, (out, number) -> out.writeLong(number.longValue()));
            case LONG -> writer(schema, Numbers::toLong, AvroOutput::writeLong);
            case FLOAT -> writer(schema, Numbers::toFloat, AvroOutput::writeFloat);
            case DOUBLE -> writer(schema, Numbers::toDouble, AvroOutput::writeDouble);
            case STRING -> writer(schema, value -> text(value, whenAbsent), AvroOutput::writeString);
            case BYTES -> writer(schema, Texts::toBytes, AvroOutput::writeBytes);
            case FIXED -> writer(schema, value -> fixed(schema, value), AvroOutput::writeFixed);
            case ENUM -> writer(schema, Texts::toText, (out, symbol) -> out.writeLong(ordinal(schema, symbol)));
            case UUID -> writer(schema, ScalarWriters::uuid, (out, uuid) -> writeUuid(schema, out, uuid));
            case DECIMAL -> decimal(schema);
            case BIG_DECIMAL -> writer(schema, Numbers::toDecimal, ScalarWriters::writeBigDecimal);
            case DATE ->
                writer(
                        schema,
                        Times::toDate,
                        (out, date) ->
                                out.writeLong(Numbers.toInt(date.toEpochDay()).longValue()));
            case TIME ->
                writer(schema, value -> Times.toTime(value, scale), (out, time) -> out.writeLong(scale.count(time)));
            case TIMESTAMP ->
                writer(schema, value -> Times.toInstant(value, scale), (out, at) -> out.writeLong(scale.count(at)));
            case LOCAL_TIMESTAMP ->
                writer(
                        schema,
                        value -> Times.toLocalTimestamp(value, scale),
                        (out, at) -> out.writeLong(scale.count(at.toInstant(ZoneOffset.UTC))));
            case DURATION ->
                writer(schema, AvroDurations::convert, (out, parts) -> out.writeFixed(AvroDurations.encode(parts)));
            case RECORD, ARRAY, MAP, UNION -> throw new IllegalArgumentException("not a scalar: " + schema.getName());
        };
    }

    private static <T> DatumWriter writer(Schema schema, Function<Object, T> convert, BiConsumer<AvroOutput, T> emit) {
        return (value, encoding) -> {
            if (value == null) {
                throw Mismatch.of(AvroKind.describe(schema), null);
            }
            T converted = convert.apply(value);
            if (encoding.isTrial()) {
                encoding.charge(Costs.of(value, converted));
            }
            emit.accept(encoding.output, converted);
        };
    }

    private static String text(Object value, WhenAbsent whenAbsent) {
        return value instanceof String || !(value instanceof Event)
                ? Texts.toText(value)
                : new String(Json.writeBytes(value, whenAbsent), UTF_8);
    }

    private static byte[] fixed(Schema schema, Object value) {
        byte[] bytes = Texts.toBytes(value);
        if (bytes.length != schema.getFixedSize()) {
            throw Mismatch.of(schema.getFixedSize() + " bytes", bytes);
        }
        return bytes;
    }

    private static int ordinal(Schema schema, String symbol) {
        if (schema.hasEnumSymbol(symbol)) {
            return schema.getEnumOrdinal(symbol);
        }
        List<String> symbols = schema.getEnumSymbols();
        String expected = symbols.size() > MOST_SYMBOLS_SHOWN ? "a symbol of " + schema.getName() : "one of " + symbols;
        throw new BadValueException(
                Mismatch.of(expected, symbol).getProblem() + UndeclaredFields.suggestion(symbol, symbols));
    }

    private static String uuid(Object value) {
        if (value instanceof String text && UUID_TEXT.matcher(text).matches()) {
            return text;
        }
        throw Mismatch.of("a UUID", value);
    }

    private static void writeUuid(Schema schema, AvroOutput output, String uuid) {
        if (schema.getType() == Schema.Type.FIXED) {
            output.writeFixed(HexFormat.of().parseHex(uuid.replace("-", "")));
        } else {
            output.writeString(uuid);
        }
    }

    private static DatumWriter decimal(Schema schema) {
        LogicalTypes.Decimal decimal = (LogicalTypes.Decimal) schema.getLogicalType();
        DataType type = DataType.decimal(Math.min(decimal.getPrecision(), DataType.MAX_PRECISION), decimal.getScale());
        return writer(schema, value -> ValueCheck.decimal(type, Numbers.toDecimal(value)), (output, number) -> {
            byte[] unscaled = number.unscaledValue().toByteArray();
            if (schema.getType() == Schema.Type.BYTES) {
                output.writeBytes(unscaled);
                return;
            }
            byte[] signExtension = new byte[schema.getFixedSize() - unscaled.length];
            Arrays.fill(signExtension, (byte) (number.signum() < 0 ? -1 : 0));
            output.writeFixed(signExtension);
            output.writeFixed(unscaled);
        });
    }

    private static void writeBigDecimal(AvroOutput output, BigDecimal number) {
        AvroOutput inner = new AvroOutput();
        inner.writeBytes(number.unscaledValue().toByteArray());
        inner.writeLong(number.scale());
        output.writeBytes(inner.toByteArray());
    }
}
