package dev.stagecraft.schemaformats.internal.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.squareup.wire.schema.internal.parser.OptionElement;
import dev.stagecraft.api.ConfigurationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters of the option {@code confluent.field_meta}, in which a decimal has its precision and scale. */
final class FieldMeta {
    private static final int OPTION = 1088;
    private static final int PARAMS = 2;
    private static final int KEY = 1;
    private static final int VALUE = 2;

    private FieldMeta() {}

    /** Puts those of a text into its descriptor, as {@code protoc} would. */
    static void copy(List<OptionElement> options, FieldDescriptorProto.Builder field) {
        List<ByteString> entries = options.stream()
                .filter(option -> option.getName().matches("\\.?(confluent\\.)?field_meta"))
                .flatMap(option -> entriesIn(option.getValue()))
                .toList();
        if (!entries.isEmpty()) {
            field.getOptionsBuilder()
                    .setUnknownFields(
                            holding(OPTION, List.of(holding(PARAMS, entries).toByteString())));
        }
    }

    static Map<String, String> of(FieldDescriptor field) {
        Map<String, String> params = new HashMap<>();
        try {
            for (ByteString meta : valuesOf(field.getOptions().getUnknownFields(), OPTION)) {
                for (ByteString bytes : valuesOf(UnknownFieldSet.parseFrom(meta), PARAMS)) {
                    UnknownFieldSet entry = UnknownFieldSet.parseFrom(bytes);
                    params.put(
                            ByteString.copyFrom(valuesOf(entry, KEY)).toStringUtf8(),
                            ByteString.copyFrom(valuesOf(entry, VALUE)).toStringUtf8());
                }
            }
        } catch (InvalidProtocolBufferException e) {
            throw new ConfigurationException(
                    "the option confluent.field_meta of " + field.getFullName() + " is malformed", e);
        }
        return params;
    }

    /** The entries may be a list, a repeated key, or each an option of its own. */
    private static Stream<ByteString> entriesIn(@Nullable Object value) {
        if (value instanceof OptionElement inner) {
            return entriesIn(inner.getValue());
        }
        if (value instanceof List<?> list) {
            return list.stream().flatMap(FieldMeta::entriesIn);
        }
        if (!(value instanceof Map<?, ?> map)) {
            return Stream.empty();
        }
        return map.containsKey("key")
                ? Stream.of(textField(KEY, map.get("key")).concat(textField(VALUE, map.get("value"))))
                : entriesIn(map.get("params"));
    }

    private static ByteString textField(int number, @Nullable Object text) {
        return holding(number, List.of(ByteString.copyFromUtf8(String.valueOf(text))))
                .toByteString();
    }

    private static UnknownFieldSet holding(int number, List<ByteString> values) {
        UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
        values.forEach(field::addLengthDelimited);
        return UnknownFieldSet.newBuilder().addField(number, field.build()).build();
    }

    private static List<ByteString> valuesOf(UnknownFieldSet fields, int number) {
        return fields.getField(number).getLengthDelimitedList();
    }
}
