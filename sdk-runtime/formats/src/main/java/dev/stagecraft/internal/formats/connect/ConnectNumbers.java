package dev.stagecraft.internal.formats.connect;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Decimals and bits, which Kafka Connect stores as bytes. */
public final class ConnectNumbers {
    /** PostgreSQL's driver reports the scale -2 as 2046, and Debezium pads the number to that. */
    private static final int LARGEST_SCALE = 2048;

    private static final double DIGITS_IN_A_BIT = Math.log10(2);

    private ConnectNumbers() {}

    /** A negative scale, as Oracle has, rounds to tens: such numbers are whole. */
    public static DataType decimalType(@Nullable Integer precision, @Nullable Integer scale) {
        if (scale == null || scale > DataType.MAX_PRECISION) {
            return DataType.BIG_DECIMAL;
        }
        long digits =
                precision == null ? DataType.MAX_PRECISION : Math.max(scale, (long) precision - Math.min(scale, 0));
        return DataType.decimal((int) Math.min(DataType.MAX_PRECISION, digits), Math.max(scale, 0));
    }

    static DataType bitsType(@Nullable Integer length) {
        if (length == null || length * DIGITS_IN_A_BIT >= DataType.MAX_PRECISION) {
            return DataType.JSON;
        }
        return length < Long.SIZE ? DataType.LONG : DataType.decimal((int) Math.ceil(length * DIGITS_IN_A_BIT), 0);
    }

    static BigDecimal decimal(@Nullable Object unscaled, @Nullable Object scale) {
        if (scale == null) {
            throw Mismatch.missing("scale", "the scale of a decimal");
        }
        int places = Numbers.toInt(scale);
        byte[] bytes = unscaled == null ? new byte[0] : Texts.toBytes(unscaled);
        Numbers.checkLength(bytes.length);
        if (bytes.length == 0 || Math.abs((long) places) > LARGEST_SCALE) {
            throw Mismatch.of("a decimal in base64", unscaled, "it is empty, or its scale is out of range");
        }
        BigDecimal number = new BigDecimal(new BigInteger(bytes), places);
        if (places <= DataType.MAX_PRECISION) {
            return number;
        }
        BigDecimal bare = number.stripTrailingZeros();
        return bare.setScale(Math.max(0, bare.scale()));
    }

    /** The number that the bits spell, or its binary digits. The lowest byte comes first. */
    static Object bits(Object stored, @Nullable Integer length, boolean asDigits) {
        byte[] bytes = Texts.toBytes(stored);
        Numbers.checkLength(bytes.length);
        byte[] highestFirst = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            highestFirst[i] = bytes[bytes.length - 1 - i];
        }
        BigInteger number = new BigInteger(1, highestFirst);
        if (!asDigits) {
            return number;
        }
        String digits = number.toString(2);
        // A column without a bound has the largest int as its length.
        int width = length == null || length > Byte.SIZE * Limit.NUMBER_LENGTH.value() ? 0 : length;
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
