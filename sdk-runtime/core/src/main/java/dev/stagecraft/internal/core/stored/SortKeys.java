package dev.stagecraft.internal.core.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.Struct;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Spells values so that their bytes sort as they do, and none is the start of another. A wider number type keeps the bytes. */
public final class SortKeys {
    private static final int VALUE = 1;
    private static final int NULL = 2;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private int mask;

    /** Nulls come last in either direction. */
    public SortKeys add(@Nullable Object value, boolean descending) {
        out.write(value == null ? NULL : VALUE);
        if (value instanceof Struct struct && !descending) {
            for (int i = 0; i < struct.getSpec().getNoAttrs(); i++) {
                add(struct.get(i), false);
            }
        } else if (value != null) {
            mask = descending ? 0xFF : 0;
            scalar(value);
        }
        return this;
    }

    public byte[] toBytes() {
        return out.toByteArray();
    }

    @SuppressWarnings("JavaLocalDateTimeGetNano") // The seconds are beside it.
    private void scalar(Object value) {
        if (value instanceof Double || value instanceof Float) {
            // Adding zero turns -0.0 into 0.0.
            long bits = Double.doubleToLongBits(((Number) value).doubleValue() + 0.0);
            signed(bits < 0 ? bits ^ Long.MAX_VALUE : bits, Long.BYTES);
        } else if (value instanceof Number number) {
            exact(number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString()));
        } else if (value instanceof String text) {
            ended(text.getBytes(UTF_8));
        } else if (value instanceof byte[] bytes) {
            ended(bytes);
        } else if (value instanceof Boolean truth) {
            put(truth ? 1 : 0);
        } else if (value instanceof Instant time) {
            signed(time.getEpochSecond(), Long.BYTES);
            signed(time.getNano(), Integer.BYTES);
        } else if (value instanceof LocalDateTime time) {
            scalar(time.toInstant(ZoneOffset.UTC));
        } else if (value instanceof LocalDate date) {
            signed(date.toEpochDay(), Long.BYTES);
        } else if (value instanceof LocalTime time) {
            signed(time.toNanoOfDay(), Long.BYTES);
        } else {
            // It has no order, but equal values must still meet.
            ended(new Packer().key(value).toBytes());
        }
    }

    /** The sign, the place of the first digit, and the digits in pairs. */
    private void exact(BigDecimal number) {
        put(number.signum() + 1);
        if (number.signum() != 0) {
            mask ^= number.signum() < 0 ? 0xFF : 0;
            BigDecimal plain = number.abs().stripTrailingZeros();
            signed((long) plain.precision() - plain.scale(), Short.BYTES);
            String digits = plain.unscaledValue().toString();
            for (int i = 0; i < digits.length(); i += 2) {
                put(1 + 10 * (digits.charAt(i) - '0') + (i + 1 < digits.length() ? digits.charAt(i + 1) - '0' : 0));
            }
            put(0);
        }
    }

    private void signed(long number, int bytes) {
        long flipped = number ^ (1L << (Byte.SIZE * bytes - 1));
        for (int i = bytes - 1; i >= 0; i--) {
            put((int) (flipped >>> (Byte.SIZE * i)));
        }
    }

    /** Ends with 0, so a 0 or a 1 within becomes two bytes. */
    private void ended(byte[] bytes) {
        for (byte next : bytes) {
            if (next == 0 || next == 1) {
                put(1);
                put(next + 1);
            } else {
                put(next);
            }
        }
        put(0);
    }

    private void put(int next) {
        out.write(next ^ mask);
    }
}
