package dev.stagecraft.schemaformats.internal.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Parses messages of one type. A field is known by its number, so one that the latest schema has renamed comes under its
 * new name, and one that it has added comes with its default.
 */
final class MessageReader implements Codec.Reader {
    /** As deep as Protobuf's own parsers go. */
    static final int DEEPEST = 100;

    private static final int MOST_VALUES = 1_000_000;
    private static final double LARGEST_EXACT = 1L << 53;

    /**
     * One field of the result.
     *
     * @param written null if only the latest schema has it
     * @param latest the written one if the latest schema lacks it
     */
    private record Column(@Nullable FieldDescriptor written, FieldDescriptor latest) {}

    private record Versions(Descriptor written, Descriptor latest) {}

    private final Versions root;
    private final boolean isWrapped;
    private final Map<Versions, List<Column>> columns = new ConcurrentHashMap<>();

    /** @param wanted what the values will be converted to */
    MessageReader(Descriptor written, Descriptor latest, DataType wanted) {
        this.root = new Versions(written, latest);
        this.isWrapped = ProtoTypes.isWrapped(wanted, written);
    }

    @Override
    public @Nullable Object read(byte[] bytes) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(root.written());
        try {
            message.mergeFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new BadValueException("it is not a valid " + root.written().getFullName() + ": " + reasonOf(e));
        }
        Walk walk = new Walk();
        Object value = walk.message(message.buildPartial(), root.latest());
        return isWrapped
                ? ((Map<?, ?>) requireNonNull(value)).values().iterator().next()
                : value;
    }

    private static String reasonOf(InvalidProtocolBufferException e) {
        String reason = String.valueOf(e.getMessage());
        if (reason.contains("levels of nesting")) {
            return "it is nested more than " + DEEPEST + " deep";
        }
        return reason.contains("ended unexpectedly") ? "it ends inside a field" : reason;
    }

    private static List<Column> columnsOf(Versions versions) {
        List<Column> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (FieldDescriptor written : ProtoTypes.fieldsOf(versions.written())) {
            FieldDescriptor latest = versions.latest().findFieldByNumber(written.getNumber());
            // A number that was used again for another type is another field.
            boolean isSame = latest != null
                    && latest.getLiteType().getWireType()
                            == written.getLiteType().getWireType()
                    && (latest.getJavaType() == FieldDescriptor.JavaType.MESSAGE)
                            == (written.getJavaType() == FieldDescriptor.JavaType.MESSAGE)
                    && latest.isRepeated() == written.isRepeated()
                    && latest.isMapField() == written.isMapField()
                    && (latest.getName().equals(written.getName())
                            || (versions.written().findFieldByName(latest.getName()) == null
                                    && versions.latest().findFieldByName(written.getName()) == null));
            Column column = new Column(written, isSame ? requireNonNull(latest) : written);
            columns.add(column);
            names.add(column.latest().getName());
        }
        ProtoTypes.fieldsOf(versions.latest()).stream()
                .filter(added -> !names.contains(added.getName()))
                .forEach(added -> columns.add(new Column(null, added)));
        return columns;
    }

    /** The conversion of one message. Defaults can make it far larger than its bytes, so it counts. */
    private final class Walk {
        private int values;

        @Nullable
        Object message(Message message, Descriptor latest) {
            Descriptor type = message.getDescriptorForType();
            WellKnownType known = WellKnownType.of(type);
            if (known == WellKnownType.JSON && !type.getOneofs().isEmpty()) {
                return json(message);
            }
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            Versions versions = new Versions(type, known == null && WellKnownType.of(latest) == null ? latest : type);
            for (Column column : columns.computeIfAbsent(versions, MessageReader::columnsOf)) {
                String name = column.latest().getName();
                try {
                    fields.put(
                            name,
                            column.written() == null
                                    ? unset(column.latest())
                                    : field(message, column.written(), column.latest()));
                } catch (BadValueException e) {
                    throw known == null ? e.inField(name) : e;
                }
            }
            return known == null ? fields : known.valueOf(new ArrayList<>(fields.values()));
        }

        /** A {@code Value}, whose numbers are all doubles. */
        private @Nullable Object json(Message value) {
            FieldDescriptor kind = value.getOneofFieldDescriptor(
                    value.getDescriptorForType().getOneofs().get(0));
            if (kind == null || kind.getType() == FieldDescriptor.Type.ENUM) {
                return null;
            }
            Object content = single(value.getField(kind), kind, kind);
            if (content instanceof Double number && number == Math.rint(number) && Math.abs(number) <= LARGEST_EXACT) {
                return number.longValue();
            }
            return content;
        }

        private @Nullable Object field(Message message, FieldDescriptor field, FieldDescriptor latest) {
            List<Object> unlisted = unlistedNumbers(message, field);
            if (field.isMapField()) {
                return map((List<?>) message.getField(field), field.getMessageType(), latest.getMessageType());
            }
            if (field.isRepeated()) {
                List<@Nullable Object> items = new ArrayList<>();
                count();
                for (Object item : (List<?>) message.getField(field)) {
                    try {
                        items.add(single(item, field, latest));
                    } catch (BadValueException e) {
                        throw e.inElement(items.size());
                    }
                }
                items.addAll(unlisted);
                return items;
            }
            if (!unlisted.isEmpty()) {
                return unlisted.get(unlisted.size() - 1);
            }
            if (field.isRequired() && !message.hasField(field)) {
                throw new BadValueException("the field is required, and missing");
            }
            return message.hasField(field) ? single(message.getField(field), field, latest) : unset(field);
        }

        private @Nullable Object unset(FieldDescriptor field) {
            count();
            if (field.isRepeated()) {
                return field.isMapField() ? Map.of() : List.of();
            }
            boolean hasDefault =
                    !field.hasPresence() || (field.hasDefaultValue() && field.getRealContainingOneof() == null);
            return hasDefault ? single(field.getDefaultValue(), field, field) : null;
        }

        private Map<String, @Nullable Object> map(List<?> entries, Descriptor type, Descriptor latest) {
            FieldDescriptor key = type.findFieldByNumber(1);
            FieldDescriptor value = type.findFieldByNumber(2);
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            count();
            for (Object item : entries) {
                Message entry = (Message) item;
                String name = String.valueOf(single(entry.getField(key), key, key));
                try {
                    // An entry may leave out a default, whatever the syntax.
                    List<Object> unlisted = unlistedNumbers(entry, value);
                    map.put(
                            name,
                            unlisted.isEmpty()
                                    ? single(entry.getField(value), value, latest.findFieldByNumber(2))
                                    : unlisted.get(0));
                } catch (BadValueException e) {
                    throw e.inField(name);
                }
            }
            return map;
        }

        /** The parser sets aside a number that a closed enum does not list, and a value of the wrong wire type. */
        private List<Object> unlistedNumbers(Message message, FieldDescriptor field) {
            if (!message.getUnknownFields().hasField(field.getNumber())) {
                return List.of();
            }
            List<Long> numbers =
                    message.getUnknownFields().getField(field.getNumber()).getVarintList();
            if (field.getType() != FieldDescriptor.Type.ENUM || numbers.isEmpty()) {
                throw new BadValueException(
                        "field %s is not written as its type %s; the message may not be of the schema that it names"
                                .formatted(
                                        field.getNumber(),
                                        field.getType().name().toLowerCase(Locale.ROOT)));
            }
            return numbers.stream()
                    .<Object>map(number -> Integer.toString(number.intValue()))
                    .toList();
        }

        private @Nullable Object single(Object value, FieldDescriptor field, FieldDescriptor latest) {
            count();
            return switch (field.getType()) {
                case UINT32, FIXED32 -> Integer.toUnsignedLong((Integer) value);
                case UINT64, FIXED64 -> new BigDecimal(Long.toUnsignedString((Long) value));
                case BYTES -> ((ByteString) value).toByteArray();
                case ENUM ->
                    nameOf(
                            (EnumValueDescriptor) value,
                            latest.getType() == FieldDescriptor.Type.ENUM ? latest.getEnumType() : field.getEnumType());
                case MESSAGE, GROUP ->
                    message(
                            (Message) value,
                            (latest.getJavaType() == FieldDescriptor.JavaType.MESSAGE ? latest : field)
                                    .getMessageType());
                default -> value;
            };
        }

        private String nameOf(EnumValueDescriptor value, EnumDescriptor latest) {
            EnumValueDescriptor written = value.getType().findValueByNumber(value.getNumber());
            EnumValueDescriptor named = written != null && latest.findValueByName(written.getName()) != null
                    ? written
                    : latest.findValueByNumber(value.getNumber());
            return named != null
                    ? named.getName()
                    : written != null ? written.getName() : Integer.toString(value.getNumber());
        }

        private void count() {
            if (++values > MOST_VALUES) {
                throw new BadValueException("the message has more than " + MOST_VALUES + " values");
            }
        }
    }
}
