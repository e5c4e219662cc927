package dev.stagecraft.internal.core.stored;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.avro.AvroOutput;
import dev.stagecraft.internal.formats.values.Containers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes values with their tags and field names, over Avro's primitive encodings. They describe themselves, so a reader
 * with a wider type needs to know nothing of the writer's.
 */
public final class Packer {

    private static final BigDecimal LONG_MIN = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal LONG_MAX = BigDecimal.valueOf(Long.MAX_VALUE);

    private static final int BYTES_OF_A_KEY = 22;

    private final AvroOutput out;

    public Packer() {
        this(BYTES_OF_A_KEY);
    }

    private Packer(int expectedBytes) {
        this.out = new AvroOutput(expectedBytes);
    }

    /** Starts a stored value, as opposed to a key. */
    public static Packer versioned(StoredForm form) {
        return versioned(form, BYTES_OF_A_KEY);
    }

    /** @param expectedBytes such as the length of the last one, so that the buffer need not grow */
    public static Packer versioned(StoredForm form, int expectedBytes) {
        return new Packer(expectedBytes).number(form.version);
    }

    public Packer number(long number) {
        out.writeLong(number);
        return this;
    }

    public Packer flag(boolean flag) {
        return number(flag ? 1 : 0);
    }

    public <T> Packer list(Collection<T> items, Consumer<T> writer) {
        number(items.size());
        items.forEach(writer);
        return this;
    }

    /** Eight bytes that sort as the numbers do. */
    public Packer sortable(long number) {
        return raw(
                ByteBuffer.allocate(Long.BYTES).putLong(number ^ Long.MIN_VALUE).array());
    }

    public Packer text(String text) {
        out.writeString(text);
        return this;
    }

    public Packer raw(byte[] content) {
        out.writeFixed(content);
        return this;
    }

    /** Any attribute value, or {@link Absent#VALUE}. */
    public Packer value(@Nullable Object value) {
        tagged(value, false);
        return this;
    }

    /** A value in one spelling for all that equal it, which also stays the same when its type is widened. */
    public Packer key(@Nullable Object value) {
        tagged(value, true);
        return this;
    }

    public byte[] toBytes() {
        return out.toByteArray();
    }

    @SuppressWarnings("JavaLocalDateTimeGetNano") // The seconds are beside it.
    private void tagged(@Nullable Object value, boolean canonical) {
        if (value == null) {
            tag(Tag.NULL);
        } else if (value instanceof String text) {
            tag(Tag.STRING).text(text);
        } else if (value instanceof Integer number) {
            tag(canonical ? Tag.LONG : Tag.INT).number(number);
        } else if (value instanceof Number number) {
            taggedNumber(canonical && !(number instanceof Long) ? canonical(number) : number);
        } else if (value instanceof Instant time) {
            tag(Tag.TIMESTAMP).number(time.getEpochSecond()).number(time.getNano());
        } else if (value instanceof Boolean truth) {
            tag(truth ? Tag.TRUE : Tag.FALSE);
        } else if (value instanceof byte[] content) {
            tag(Tag.BYTES).out.writeBytes(content);
        } else if (value instanceof Struct struct) {
            attributes(struct, canonical);
        } else if (value instanceof List<?> list) {
            tag(Tag.LIST).number(list.size());
            for (Object element : list) {
                tagged(element, canonical);
            }

        } else if (value instanceof Map<?, ?> map) {
            object(map, canonical);
        } else if (value instanceof LocalDateTime time) {
            tag(Tag.LOCAL_TIMESTAMP).number(time.toEpochSecond(ZoneOffset.UTC)).number(time.getNano());
        } else if (value instanceof LocalDate date) {
            tag(Tag.DATE).number(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            tag(Tag.TIME).number(time.toNanoOfDay());
        } else if (value == Absent.VALUE) {
            tag(Tag.ABSENT);
        } else {
            throw new IllegalArgumentException(
                    "no attribute holds a " + value.getClass().getName());
        }
    }

    private void attributes(Struct struct, boolean canonical) {
        EventSpec spec = struct.getSpec();
        int[] order = canonical ? byName(spec) : null;
        tag(Tag.OBJECT).number(spec.getNoAttrs());
        for (int i = 0; i < spec.getNoAttrs(); i++) {
            int field = order == null ? i : order[i];
            text(spec.getAttr(field).getName()).tagged(Containers.valueAt(struct, field), canonical);
        }
    }

    /** By insertion, as a key has few fields. */
    private static int[] byName(EventSpec spec) {
        int[] order = new int[spec.getNoAttrs()];
        for (int field = 0; field < order.length; field++) {
            String name = spec.getAttr(field).getName();
            int place = field;
            for (; place > 0 && spec.getAttr(order[place - 1]).getName().compareTo(name) > 0; place--) {
                order[place] = order[place - 1];
            }
            order[place] = field;
        }
        return order;
    }

    private void taggedNumber(Number number) {
        if (number instanceof Long) {
            tag(Tag.LONG).number(number.longValue());
        } else if (number instanceof Double) {
            tag(Tag.DOUBLE).out.writeDouble(number.doubleValue());
        } else if (number instanceof Float) {
            tag(Tag.FLOAT).out.writeFloat(number.floatValue());
        } else if (number instanceof BigDecimal decimal) {
            tag(Tag.DECIMAL)
                    .number(decimal.scale())
                    .out
                    .writeBytes(decimal.unscaledValue().toByteArray());
        } else if (number instanceof BigInteger whole) {
            tag(Tag.BIG_INTEGER).out.writeBytes(whole.toByteArray());
        } else {
            tag(Tag.INT).number(number.intValue());
        }
    }

    private static Number canonical(Number number) {
        if (number instanceof Double || number instanceof Float) {
            // Adding zero turns -0.0 into 0.0.
            return number.doubleValue() + 0.0;
        }
        if (!(number instanceof BigDecimal) && !(number instanceof BigInteger)) {
            return number.longValue();
        }
        BigDecimal exact =
                (number instanceof BigInteger whole ? new BigDecimal(whole) : (BigDecimal) number).stripTrailingZeros();
        boolean fitsLong = exact.scale() <= 0 && exact.compareTo(LONG_MIN) >= 0 && exact.compareTo(LONG_MAX) <= 0;
        return fitsLong ? (Number) exact.longValue() : exact;
    }

    private void object(Map<?, ?> fields, boolean canonical) {
        tag(Tag.OBJECT).number(fields.size());
        for (Map.Entry<?, ?> field : (canonical ? new TreeMap<>(fields) : fields).entrySet()) {
            text((String) field.getKey());
            tagged(field.getValue(), canonical);
        }
    }

    @SuppressWarnings("EnumOrdinal") // It is the stored form.
    private Packer tag(Tag tag) {
        return number(tag.ordinal());
    }
}
