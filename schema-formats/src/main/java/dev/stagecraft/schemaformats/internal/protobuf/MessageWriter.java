package dev.stagecraft.schemaformats.internal.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Struct;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes values as messages of one type, after its message indexes. */
final class MessageWriter implements Codec.Writer {
    private static final long LARGEST_UINT32 = 0xFFFF_FFFFL;

    private final Descriptor root;
    private final boolean isWrapped;
    private final byte[] indexes;
    private final Function<DataType, Converter> converters;
    private final Map<Descriptor, Converter> toStruct = new HashMap<>();
    private final Map<Descriptor, List<FieldDescriptor>> fields = new HashMap<>();

    /** @param given the type of what the step sends */
    MessageWriter(Descriptor root, DataType given, Function<DataType, Converter> converters) {
        this.root = root;
        this.isWrapped = ProtoTypes.isWrapped(given, root);
        this.indexes = MessageIndexes.of(root);
        this.converters = converters;
    }

    @Override
    public DataType type() {
        DataType type = ProtoTypes.of(root);
        return isWrapped ? type.getFields().getAttr(0).getType() : type;
    }

    @Override
    public byte[] write(Object value) throws IOException {
        Message message = isWrapped ? ofParts(root, List.of(value), 0) : message(root, value, 0);
        byte[] bytes = Arrays.copyOf(indexes, indexes.length + message.getSerializedSize());
        message.writeTo(CodedOutputStream.newInstance(bytes, indexes.length, bytes.length - indexes.length));
        return bytes;
    }

    private Message message(Descriptor type, @Nullable Object value, int depth) {
        if (depth > MessageReader.DEEPEST) {
            throw new BadValueException("the value is nested more than " + MessageReader.DEEPEST
                    + " messages deep, which Protobuf's parsers refuse");
        }
        WellKnownType known = WellKnownType.of(type);
        if (known == WellKnownType.JSON && !type.getOneofs().isEmpty()) {
            return json(type, value, depth);
        }
        Object present = required(value);
        if (known != null) {
            return ofParts(type, known.partsOf(present), depth);
        }
        // Where a type holds itself, the host has left the value as JSON.
        Struct struct = present instanceof Struct converted
                ? converted
                : (Struct)
                        required(toStruct.computeIfAbsent(type, unused -> converters.apply(ProtoTypes.structOf(type)))
                                .convert(present));
        return ofParts(
                type,
                IntStream.range(0, type.getFields().size())
                        .mapToObj(struct::get)
                        .toList(),
                depth);
    }

    /** A {@code Value}. */
    private Message json(Descriptor type, @Nullable Object value, int depth) {
        String kind = value == null
                ? "null"
                : value instanceof Number
                        ? "number"
                        : value instanceof Boolean
                                ? "bool"
                                : value instanceof Map ? "struct" : value instanceof List ? "list" : "string";
        FieldDescriptor field = type.findFieldByName(kind + "_value");
        Object content = value == null ? "NULL_VALUE" : value instanceof Number number ? doubleOf(number) : value;
        return DynamicMessage.newBuilder(type)
                .setField(field, single(field, content, depth))
                .build();
    }

    private static double doubleOf(Number number) {
        BigDecimal exact = new BigDecimal(number.toString());
        double nearest = exact.doubleValue();
        if (Double.isInfinite(nearest) || (exact.scale() == 0 && new BigDecimal(nearest).compareTo(exact) != 0)) {
            throw new BadValueException("a google.protobuf.Value holds a double, which would change " + number);
        }
        return nearest;
    }

    /** @param parts the values of its fields, in the order of their numbers */
    private Message ofParts(Descriptor type, List<?> parts, int depth) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        List<FieldDescriptor> ordered = fields.computeIfAbsent(type, ProtoTypes::fieldsOf);
        for (int i = 0; i < ordered.size(); i++) {
            Object part = parts.get(i);
            try {
                if (part != null) {
                    set(message, ordered.get(i), part, depth);
                }
            } catch (BadValueException e) {
                throw WellKnownType.of(type) == null ? e.inField(ordered.get(i).getName()) : e;
            }
        }
        return message.build();
    }

    private void set(DynamicMessage.Builder message, FieldDescriptor field, Object value, int depth) {
        OneofDescriptor oneof = field.getRealContainingOneof();
        if (oneof != null && message.hasOneof(oneof)) {
            throw new BadValueException("the oneof %s holds one value, and %s has one too"
                    .formatted(
                            oneof.getName(),
                            message.getOneofFieldDescriptor(oneof).getName()));
        }
        if (field.isMapField()) {
            if (!(value instanceof Map<?, ?> entries)) {
                throw new BadValueException("expected an object");
            }
            entries.forEach((key, item) -> message.addRepeatedField(
                    field, entry(field.getMessageType(), String.valueOf(key), item, depth + 1)));
        } else if (field.isRepeated()) {
            if (!(value instanceof List<?> items)) {
                throw new BadValueException("expected an array");
            }
            for (Object item : items) {
                try {
                    message.addRepeatedField(field, single(field, item, depth));
                } catch (BadValueException e) {
                    throw e.inElement(message.getRepeatedFieldCount(field));
                }
            }
        } else {
            message.setField(field, single(field, value, depth));
        }
    }

    private Message entry(Descriptor type, String name, @Nullable Object item, int depth) {
        FieldDescriptor key = type.findFieldByNumber(1);
        FieldDescriptor value = type.findFieldByNumber(2);
        try {
            return DynamicMessage.newBuilder(type)
                    .setField(key, single(key, keyOf(key, name), depth))
                    .setField(value, single(value, item, depth))
                    .build();
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    /** Each key has one spelling, so that no two become the same. */
    private static Object keyOf(FieldDescriptor key, String text) {
        boolean isBoolean = key.getType() == FieldDescriptor.Type.BOOL;
        if (key.getType() == FieldDescriptor.Type.STRING) {
            return text;
        }
        try {
            if (text.matches(isBoolean ? "true|false" : "0|-?[1-9]\\d{0,19}")) {
                return switch (key.getType()) {
                    case BOOL -> Boolean.valueOf(text);
                    case INT32, SINT32, SFIXED32 -> Integer.valueOf(text);
                    case UINT64, FIXED64 -> new BigDecimal(text);
                    default -> Long.valueOf(text);
                };
            }
        } catch (NumberFormatException e) {
            throw new BadValueException("the key is out of the range of " + nameOf(key));
        }
        throw new BadValueException("expected a key of the type " + nameOf(key));
    }

    private Object single(FieldDescriptor field, @Nullable Object value, int depth) {
        return switch (field.getType()) {
            case MESSAGE, GROUP -> message(field.getMessageType(), value, depth + 1);
            case UINT32, FIXED32 -> {
                long number = (Long) required(value);
                if (number < 0 || number > LARGEST_UINT32) {
                    throw outOfRange(field, number);
                }
                yield (int) number;
            }
            case UINT64, FIXED64 -> {
                BigInteger number = ((BigDecimal) required(value)).toBigIntegerExact();
                if (number.signum() < 0 || number.bitLength() > Long.SIZE) {
                    throw outOfRange(field, number);
                }
                yield number.longValue();
            }
            case BYTES -> ByteString.copyFrom((byte[]) required(value));
            case ENUM -> constantOf(field, (String) required(value));
            default -> required(value);
        };
    }

    private static EnumValueDescriptor constantOf(FieldDescriptor field, String text) {
        EnumDescriptor type = field.getEnumType();
        EnumValueDescriptor constant = type.findValueByName(text);
        if (constant == null && text.matches("-?\\d{1,10}") && Long.parseLong(text) == (int) Long.parseLong(text)) {
            int number = Integer.parseInt(text);
            constant =
                    type.isClosed() ? type.findValueByNumber(number) : type.findValueByNumberCreatingIfUnknown(number);
        }
        if (constant == null) {
            throw new BadValueException("expected one of %s, found \"%.60s\""
                    .formatted(
                            type.getValues().stream()
                                    .map(EnumValueDescriptor::getName)
                                    .limit(30)
                                    .toList(),
                            text));
        }
        return constant;
    }

    private static Object required(@Nullable Object value) {
        if (value == null) {
            throw new BadValueException("Protobuf has no null in a repeated field or a map");
        }
        return value;
    }

    private static BadValueException outOfRange(FieldDescriptor field, Number number) {
        return new BadValueException(number + " is out of the range of " + nameOf(field));
    }

    private static String nameOf(FieldDescriptor field) {
        return field.getType().name().toLowerCase(Locale.ROOT);
    }
}
