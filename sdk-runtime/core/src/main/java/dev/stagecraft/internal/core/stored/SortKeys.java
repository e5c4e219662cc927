package dev.stagecraft.internal.core.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.Struct;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Spells values so that their bytes sort as they do, and none is the start of another. A wider number type keeps the bytes. */
public final class SortKeys {
    private static final int VALUE = 1;
    private static final int NULL = 2;
    private static final int DIGITS_OF_A_LONG = 18;

    private static final long LARGEST_PADDED = Long.MAX_VALUE / 100;

    private byte[] bytes = new byte[32];
    private int length;
    private int mask;

    /** Nulls come last in either direction. */
    public SortKeys add(@Nullable Object value, boolean descending) {
        mask = 0;
        put(value == null ? NULL : VALUE);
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
        return Arrays.copyOf(bytes, length);
    }

    @SuppressWarnings("JavaLocalDateTimeGetNano") // The seconds are beside it.
    private void scalar(Object value) {
        if (value instanceof Double || value instanceof Float) {
            // Adding zero turns -0.0 into 0.0.
            long bits = Double.doubleToLongBits(((Number) value).doubleValue() + 0.0);
            signed(bits < 0 ? bits ^ Long.MAX_VALUE : bits, Long.BYTES);
        } else if (value instanceof Integer || value instanceof Long) {
            whole(((Number) value).longValue());
        } else if (value instanceof Number number) {
            exact(number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString()));
        } else if (value instanceof String text) {
            ended(text.getBytes(UTF_8));
        } else if (value instanceof byte[] content) {
            ended(content);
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
            // BigInteger's own spelling is slow.
            String digits = plain.precision() <= DIGITS_OF_A_LONG
                    ? Long.toString(plain.scaleByPowerOfTen(plain.scale()).longValue())
                    : plain.unscaledValue().toString();
            for (int i = 0; i < digits.length(); i += 2) {
                put(1 + 10 * (digits.charAt(i) - '0') + (i + 1 < digits.length() ? digits.charAt(i + 1) - '0' : 0));
            }
            put(0);
        }
    }

    /** The same bytes as {@link #exact} gives. */
    private void whole(long number) {
        if (number <= 0 || number > LARGEST_PADDED) {
            exact(BigDecimal.valueOf(number));
            return;
        }
        put(2);
        int digits = 0;
        for (long rest = number; rest > 0; rest /= 10) {
            digits++;
        }
        signed(digits, Short.BYTES);
        long unit = 1;
        for (int pairs = (digits + 1) / 2; pairs > 1; pairs--) {
            unit *= 100;
        }
        for (long rest = digits % 2 == 0 ? number : 10 * number; rest > 0; rest %= unit, unit /= 100) {
            put(1 + (int) (rest / unit));
        }
        put(0);
    }

    private void signed(long number, int bytes) {
        long flipped = number ^ (1L << (Byte.SIZE * bytes - 1));
        for (int i = bytes - 1; i >= 0; i--) {
            put((int) (flipped >>> (Byte.SIZE * i)));
        }
    }

    /** Ends with 0, so a 0 or a 1 within becomes two bytes. */
    private void ended(byte[] content) {
        for (byte next : content) {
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
        if (length == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * length);
        }
        bytes[length++] = (byte) (next ^ mask);
    }
}
