package dev.stagecraft.schemaformats.internal;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Decimals as Kafka Connect has them: a scale in the schema, and the unscaled value in two's complement. */
public final class ConnectDecimals {
    /** A byte holds more than two digits. */
    private static final int MOST_BYTES = DataType.MAX_PRECISION / 2;

    /** What Confluent's converters and ksqlDB assume. */
    private static final int DEFAULT_PRECISION = 64;

    private ConnectDecimals() {}

    /** Without a usable scale it is {@code json}, which holds any number exactly. */
    public static DataType typeOf(@Nullable String precision, @Nullable String scale) {
        int places = countOf(scale, -1);
        int digits = Math.max(places, countOf(precision, DEFAULT_PRECISION));
        return places < 0 || digits < 1 ? DataType.JSON : DataType.decimal(digits, places);
    }

    /** @throws BadValueException if no decimal type could hold it */
    public static BigDecimal valueOf(byte[] unscaled, int scale) {
        if (unscaled.length > MOST_BYTES || Math.abs((long) scale) > DataType.MAX_PRECISION) {
            throw new BadValueException("the decimal has more than " + DataType.MAX_PRECISION + " digits");
        }
        return new BigDecimal(unscaled.length == 0 ? BigInteger.ZERO : new BigInteger(unscaled), scale);
    }

    private static int countOf(@Nullable String text, int fallback) {
        return text != null && text.matches("\\d{1,3}") ? Integer.parseInt(text) : fallback;
    }
}
