package dev.stagecraft.internal.core.stored;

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
import java.util.LinkedHashMap;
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

    private final AvroOutput out = new AvroOutput();

    /** Starts a stored value, as opposed to a key. */
    public static Packer versioned(StoredForm form) {
        return new Packer().number(form.version);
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
    private void tagged(@Nullable Object given, boolean canonical) {
        Object value = canonical && given instanceof Number number ? canonical(number) : given;
        if (value == null) {
            tag(Tag.NULL);
        } else if (value instanceof String text) {
            tag(Tag.STRING).text(text);
        } else if (value instanceof Number number) {
            taggedNumber(number);
        } else if (value instanceof Boolean truth) {
            tag(truth ? Tag.TRUE : Tag.FALSE);
        } else if (value instanceof byte[] content) {
            tag(Tag.BYTES).out.writeBytes(content);
        } else if (!canonical && value instanceof Struct struct) {
            tag(Tag.OBJECT).number(struct.getSpec().getNoAttrs());
            for (int i = 0; i < struct.getSpec().getNoAttrs(); i++) {
                text(struct.getSpec().getAttr(i).getName()).tagged(Containers.valueAt(struct, i), false);
            }
        } else if (value instanceof List<?> list) {
            tag(Tag.LIST).number(list.size());
            for (Object element : list) {
                tagged(element, canonical);
            }
        } else if (value instanceof Struct struct) {
            object(fieldsOf(struct), canonical);
        } else if (value instanceof Map<?, ?> map) {
            object(map, canonical);
        } else if (value instanceof Instant time) {
            tag(Tag.TIMESTAMP).number(time.getEpochSecond()).number(time.getNano());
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

    private static Map<String, @Nullable Object> fieldsOf(Struct struct) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < struct.getSpec().getNoAttrs(); i++) {
            fields.put(struct.getSpec().getAttr(i).getName(), Containers.valueAt(struct, i));
        }
        return fields;
    }

    @SuppressWarnings("EnumOrdinal") // It is the stored form.
    private Packer tag(Tag tag) {
        return number(tag.ordinal());
    }
}
