package dev.stagecraft.internal.core.stored;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.internal.formats.avro.AvroInput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link Packer} wrote, as the types that the pipeline has now. Bytes that do not read are no record's
 * fault, so they are a {@link ConfigurationException}.
 */
public final class Unpacker {
    private static final Tag[] TAGS = Tag.values();

    /** Room for the deepest JSON inside the deepest type. */
    private static final int DEEPEST = 2 * Limit.NESTING.highest();

    private final AvroInput in;
    private int depth;

    public Unpacker(byte[] bytes, int from) {
        this.in = new AvroInput(bytes, from);
    }

    /** Opens what {@link Packer#versioned} started. */
    public static Unpacker versioned(StoredForm form, byte[] bytes) {
        Unpacker unpacker = new Unpacker(bytes, 0);
        long format = unpacker.number();
        if (format != form.version) {
            throw new ConfigurationException(
                    "stored data has the format %s, and this Stagecraft reads %s for %s; was it written by a later release?"
                            .formatted(format, form.version, form.description));
        }
        return unpacker;
    }

    /** Reads what {@link Packer#sortable} wrote at a position. */
    public static long sortableAt(byte[] bytes, int position) {
        return ByteBuffer.wrap(bytes).getLong(position) ^ Long.MIN_VALUE;
    }

    public long number() {
        try {
            return in.readLong();
        } catch (BadValueException e) {
            throw damaged(e);
        }
    }

    public byte @Nullable [] bytesOrNull() {
        return (byte[]) value(DataType.BYTES);
    }

    public byte[] bytes() {
        byte[] bytes = bytesOrNull();
        if (bytes == null) {
            throw damaged(new BadValueException("a part of it is missing"));
        }
        return bytes;
    }

    /** Where the next value starts. */
    public int position() {
        return in.position();
    }

    public boolean flag() {
        return number() != 0;
    }

    public <T> List<T> list(Supplier<T> reader) {
        List<T> items = new ArrayList<>();
        for (long left = number(); left > 0; left--) {
            items.add(reader.get());
        }
        return items;
    }

    public String text() {
        return text("");
    }

    /** @param likely what it mostly is, such as what it was the last time */
    public String text(String likely) {
        try {
            return in.skipString(likely) ? likely : in.readString();
        } catch (BadValueException e) {
            throw damaged(e);
        }
    }

    /** Reads a position among some choices. */
    <T> T oneOf(List<T> choices) {
        try {
            return choices.get(in.readIndex(choices.size()));
        } catch (BadValueException e) {
            throw damaged(e);
        }
    }

    public @Nullable Object value(DataType type) {
        return guarded(() -> tagged(type, false));
    }

    /** An event's attributes, with {@link Absent#VALUE} where they were. Those that were not stored are null. */
    public @Nullable Object[] attributes(EventSpec spec) {
        return guarded(() -> {
            in.readInt();
            return fields(spec);
        });
    }

    private static <T extends @Nullable Object> T guarded(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (BadValueException
                | IllegalStateException
                | DateTimeException
                | ArithmeticException
                | NumberFormatException e) {
            throw damaged(e);
        }
    }

    /** @param field whether it is one of an object, and so may be absent */
    private @Nullable Object tagged(DataType type, boolean field) {
        Tag tag = TAGS[in.readIndex(TAGS.length)];
        if (tag == Tag.ABSENT ? !field : !tag.fits(type.getKind())) {
            throw new BadValueException("expected " + type + ", found " + tag);
        }
        if (++depth > DEEPEST) {
            throw new BadValueException("it is nested more than " + DEEPEST + " deep");
        }
        Object value = untagged(tag, type);
        depth--;
        return value;
    }

    private @Nullable Object untagged(Tag tag, DataType type) {
        return switch (tag) {
            case NULL -> null;
            case ABSENT -> Absent.VALUE;
            case FALSE -> false;
            case TRUE -> true;
            case INT -> type.getKind() == DataType.Kind.INT ? (Object) in.readInt() : widened(in.readInt(), type);
            case LONG -> type.getKind() == DataType.Kind.LONG ? (Object) in.readLong() : widened(in.readLong(), type);
            case FLOAT -> widened(in.readFloat(), type);
            case DOUBLE -> widened(in.readDouble(), type);
            case DECIMAL -> {
                int scale = in.readInt();
                yield widened(new BigDecimal(new BigInteger(in.readBytes()), scale), type);
            }
            case BIG_INTEGER -> new BigInteger(in.readBytes());
            case STRING -> in.readString();
            case BYTES -> in.readBytes();
            case TIMESTAMP -> Instant.ofEpochSecond(in.readLong(), in.readLong());
            case LOCAL_TIMESTAMP -> LocalDateTime.ofEpochSecond(in.readLong(), in.readInt(), ZoneOffset.UTC);
            case DATE -> LocalDate.ofEpochDay(in.readLong());
            case TIME -> LocalTime.ofNanoOfDay(in.readLong());
            case LIST -> list(elementOf(type));
            case OBJECT ->
                type.getKind() == DataType.Kind.STRUCT
                        ? new ArrayStruct(type.getFields(), fields(type.getFields()))
                        : map(elementOf(type));
        };
    }

    /** Keys store every number in its widest form, so this narrows too. */
    private static Object widened(Number number, DataType type) {
        return switch (type.getKind()) {
            case INT -> (Object) number.intValue();
            case LONG -> (Object) number.longValue();
            case FLOAT -> (Object) number.floatValue();
            case DOUBLE -> (Object) number.doubleValue();
            case DECIMAL ->
                ValueCheck.decimal(
                        type, number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue()));
            default -> number;
        };
    }

    private static DataType elementOf(DataType type) {
        return type.getKind() == DataType.Kind.JSON ? type : type.getElement();
    }

    private List<@Nullable Object> list(DataType element) {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            list.add(tagged(element, false));
        }
        return Collections.unmodifiableList(list);
    }

    private Map<String, @Nullable Object> map(DataType element) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            map.put(in.readString(), tagged(element, true));
        }
        return Collections.unmodifiableMap(map);
    }

    private @Nullable Object[] fields(EventSpec spec) {
        @Nullable Object[] values = new Object[spec.getNoAttrs()];
        int index = -1;
        for (int left = in.readInt(); left > 0; left--) {
            // Unless the pipeline was edited since, they come in the spec's order.
            if (++index >= values.length || !in.skipString(spec.getAttr(index).getName())) {
                String name = in.readString();
                index = spec.indexOf(name);
                if (index < 0) {
                    throw new ConfigurationException(
                            "stored data has the field \"" + name + "\", which " + spec + " lacks");
                }
            }
            values[index] = tagged(spec.getAttr(index).getType(), true);
        }
        return values;
    }

    private static ConfigurationException damaged(RuntimeException cause) {
        return new ConfigurationException("stored data is damaged: " + cause.getMessage(), cause);
    }
}
