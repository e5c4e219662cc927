package dev.stagecraft.internal.formats.avro;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Period;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;

/** Avro's duration: months, days and milliseconds, each an unsigned little-endian int. */
final class AvroDurations {
    static final int SIZE = 12;
    static final DataType TYPE =
            DataType.parse("struct<months:long not null, days:long not null, milliseconds:long not null> not null");

    private static final Converter TO_STRUCT = Converters.to(TYPE, new UndeclaredFields(ExtraFields.FAIL, ""));

    private AvroDurations() {}

    static Struct decode(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        Object[] parts = new Object[SIZE / Integer.BYTES];
        Arrays.setAll(parts, part -> Integer.toUnsignedLong(buffer.getInt(part * Integer.BYTES)));
        return new ArrayStruct(TYPE.getFields(), parts);
    }

    /** From the twelve bytes, an object of the three parts, or ISO-8601 text such as {@code P1M2DT3S}. */
    static Struct convert(Object value) {
        if (value instanceof byte[] bytes && bytes.length == SIZE) {
            return decode(bytes);
        }
        return value instanceof String text && text.startsWith("P")
                ? parse(text)
                : (Struct) requireNonNull(TO_STRUCT.convert(value));
    }

    static byte[] encode(Struct duration) {
        ByteBuffer buffer = ByteBuffer.allocate(SIZE).order(ByteOrder.LITTLE_ENDIAN);
        for (AttrSpec part : TYPE.getFields().getAttrs()) {
            long count = requireNonNull(duration.getLong(part.getName()));
            if (count >>> Integer.SIZE != 0) {
                throw Mismatch.of("0 to 4294967295", count).inField(part.getName());
            }
            buffer.putInt((int) count);
        }
        return buffer.array();
    }

    private static Struct parse(String text) {
        int split = text.indexOf('T');
        String calendar = split < 0 ? text : text.substring(0, split);
        try {
            Period period = split == 1 ? Period.ZERO : Period.parse(calendar);
            Duration time = split < 0 ? Duration.ZERO : Duration.parse("P" + text.substring(split));
            if (!time.equals(Duration.ofMillis(time.toMillis()))) {
                throw new BadValueException(Values.describe(text) + " has more digits than milliseconds hold");
            }
            return Struct.of(TYPE.getFields(), period.toTotalMonths(), period.get(ChronoUnit.DAYS), time.toMillis());
        } catch (DateTimeParseException | ArithmeticException e) {
            throw Mismatch.of("a duration such as P1M2DT3S", text);
        }
    }
}
