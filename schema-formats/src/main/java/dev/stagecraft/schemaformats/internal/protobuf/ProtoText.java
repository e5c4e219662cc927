package dev.stagecraft.schemaformats.internal.protobuf;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.Edition;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FeatureSet;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.schemaformats.internal.RecordNames;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns {@code .proto} text into a descriptor. It keeps what decides the bytes, so no services and few options. */
final class ProtoText {
    private static final Pattern MAP = Pattern.compile("map<\\s*(\\w+)\\s*,\\s*([\\w.]+)\\s*>");
    private static final Set<String> SCALARS = Set.of(
            "double",
            "float",
            "int32",
            "int64",
            "uint32",
            "uint64",
            "sint32",
            "sint64",
            "fixed32",
            "fixed64",
            "sfixed32",
            "sfixed64",
            "bool",
            "string",
            "bytes");

    private static final Pattern EDITION = Pattern.compile("(?m)^\\h*edition\\s*=\\s*[\"'](\\d{4})[\"']");

    private final boolean isProto3;

    private ProtoText(boolean isProto3) {
        this.isProto3 = isProto3;
    }

    static FileDescriptorProto parse(String name, String text) {
        try {
            // The parser knows no editions, but their grammar is proto3's, with features as options.
            Matcher edition = EDITION.matcher(text);
            Edition year = edition.find() ? Edition.valueOf("EDITION_" + edition.group(1)) : null;
            ProtoFileElement parsed =
                    ProtoParser.Companion.parse(Location.get(name), edition.replaceFirst("syntax = 'proto3'"));
            FileDescriptorProto.Builder file = new ProtoText(parsed.getSyntax() == Syntax.PROTO_3).file(name, parsed);
            return (year == null ? file : file.setSyntax("editions").setEdition(year)).build();
        } catch (IllegalStateException | IllegalArgumentException e) {
            throw new ConfigurationException(name + " is not valid .proto text: " + e.getMessage(), e);
        } catch (StackOverflowError e) {
            throw new ConfigurationException(name + " is nested too deeply");
        }
    }

    private FileDescriptorProto.Builder file(String name, ProtoFileElement parsed) {
        FileDescriptorProto.Builder file =
                FileDescriptorProto.newBuilder().setName(name).setSyntax(isProto3 ? "proto3" : "proto2");
        Optional.ofNullable(parsed.getPackageName()).ifPresent(file::setPackage);
        file.addAllDependency(parsed.getImports()).addAllDependency(parsed.getWeakImports());
        parsed.getPublicImports()
                .forEach(imported ->
                        file.addPublicDependency(file.getDependencyCount()).addDependency(imported));
        addTypes(parsed.getTypes(), file::addMessageType, file::addEnumType);
        features(parsed.getOptions()).ifPresent(set -> file.getOptionsBuilder().setFeatures(set));
        return file;
    }

    private void addTypes(
            List<TypeElement> types, Consumer<DescriptorProto> messages, Consumer<EnumDescriptorProto> enums) {
        for (TypeElement type : types) {
            if (type instanceof MessageElement message) {
                messages.accept(message(message));
            } else if (type instanceof EnumElement choices) {
                EnumDescriptorProto.Builder built =
                        EnumDescriptorProto.newBuilder().setName(choices.getName());
                choices.getConstants()
                        .forEach(constant -> built.addValueBuilder()
                                .setName(constant.getName())
                                .setNumber(constant.getTag()));
                flag(choices.getOptions(), "allow_alias")
                        .ifPresent(on -> built.getOptionsBuilder().setAllowAlias(on));
                features(choices.getOptions())
                        .ifPresent(set -> built.getOptionsBuilder().setFeatures(set));
                enums.accept(built.build());
            }
        }
    }

    private DescriptorProto message(MessageElement parsed) {
        DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(parsed.getName());
        // A registry that was given a descriptor spells out the entries of its maps.
        flag(parsed.getOptions(), "map_entry")
                .ifPresent(on -> message.getOptionsBuilder().setMapEntry(on));
        // Message indexes count the declared types, so those that maps and groups add must come after them.
        addTypes(parsed.getNestedTypes(), message::addNestedType, message::addEnumType);
        parsed.getFields().forEach(field -> addField(message, field));
        parsed.getGroups().forEach(group -> addGroup(message, group));
        for (OneOfElement oneOf : parsed.getOneOfs()) {
            int index = message.getOneofDeclCount();
            message.addOneofDeclBuilder().setName(oneOf.getName());
            oneOf.getFields().forEach(field -> addField(message, field).setOneofIndex(index));
            oneOf.getGroups().forEach(group -> addGroup(message, group).setOneofIndex(index));
        }
        for (FieldDescriptorProto.Builder field : message.getFieldBuilderList()) {
            if (field.getProto3Optional()) {
                // A descriptor gives such a field its presence through a oneof of its own.
                field.setOneofIndex(message.getOneofDeclCount());
                message.addOneofDeclBuilder().setName("X_" + field.getName());
            }
        }
        return message.build();
    }

    private FieldDescriptorProto.Builder addField(DescriptorProto.Builder message, FieldElement parsed) {
        Matcher map = MAP.matcher(parsed.getType());
        String type =
                map.matches() ? addEntry(message, parsed.getName(), map.group(1), map.group(2)) : parsed.getType();
        FieldDescriptorProto.Builder field = addField(
                message,
                parsed.getName(),
                parsed.getTag(),
                type,
                map.matches() ? Field.Label.REPEATED : parsed.getLabel());
        if (isProto3
                && parsed.getLabel() == Field.Label.OPTIONAL
                && !message.getOptions().getMapEntry()) {
            field.setProto3Optional(true);
        }
        String fallback = parsed.getDefaultValue();
        if (fallback != null) {
            field.setDefaultValue(type.equals("bytes") ? escaped(fallback) : fallback);
        }
        flag(parsed.getOptions(), "packed")
                .ifPresent(on -> field.getOptionsBuilder().setPacked(on));
        features(parsed.getOptions()).ifPresent(set -> field.getOptionsBuilder().setFeatures(set));
        FieldMeta.copy(parsed.getOptions(), field);
        return field;
    }

    private static String addEntry(DescriptorProto.Builder message, String field, String key, String value) {
        DescriptorProto.Builder entry =
                message.addNestedTypeBuilder().setName(RecordNames.capitalised(field) + "Entry");
        entry.getOptionsBuilder().setMapEntry(true);
        addField(entry, "key", 1, key, null);
        addField(entry, "value", 2, value, null);
        return entry.getName();
    }

    private FieldDescriptorProto.Builder addGroup(DescriptorProto.Builder message, GroupElement group) {
        DescriptorProto.Builder type = message.addNestedTypeBuilder().setName(group.getName());
        group.getFields().forEach(field -> addField(type, field));
        return addField(
                        message,
                        group.getName().toLowerCase(Locale.ROOT),
                        group.getTag(),
                        group.getName(),
                        group.getLabel())
                .setType(FieldDescriptorProto.Type.TYPE_GROUP);
    }

    private static FieldDescriptorProto.Builder addField(
            DescriptorProto.Builder message, String name, int number, String type, Field.@Nullable Label label) {
        FieldDescriptorProto.Builder field = message.addFieldBuilder()
                .setName(name)
                .setNumber(number)
                .setLabel(
                        label == Field.Label.REPEATED
                                ? FieldDescriptorProto.Label.LABEL_REPEATED
                                : label == Field.Label.REQUIRED
                                        ? FieldDescriptorProto.Label.LABEL_REQUIRED
                                        : FieldDescriptorProto.Label.LABEL_OPTIONAL);
        // Linking finds out whether a name is a message's or an enum's.
        return SCALARS.contains(type)
                ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
                : field.setTypeName(type);
    }

    private static Optional<Boolean> flag(List<OptionElement> options, String name) {
        return options.stream()
                .filter(option -> !option.isParenthesized() && option.getName().equals(name))
                .map(option -> Boolean.valueOf(option.getValue().toString()))
                .findFirst();
    }

    private static Optional<FeatureSet> features(List<OptionElement> options) {
        FeatureSet.Builder features = FeatureSet.newBuilder();
        for (OptionElement option : options) {
            Map<?, ?> given = option.getName().equals("features") && option.getValue() instanceof Map<?, ?> all
                    ? all
                    : option.getName().startsWith("features.")
                            ? Map.of(option.getName().substring("features.".length()), option.getValue())
                            : Map.of();
            given.forEach((key, value) -> {
                // Null for the features of one language.
                FieldDescriptor feature = FeatureSet.getDescriptor().findFieldByName(String.valueOf(key));
                if (feature != null) {
                    String choice = String.valueOf(
                            value instanceof OptionElement.OptionPrimitive plain ? plain.getValue() : value);
                    features.setField(
                            feature,
                            Optional.ofNullable(feature.getEnumType().findValueByName(choice))
                                    .orElseThrow(() -> new IllegalArgumentException(
                                            "the feature " + key + " cannot be " + choice)));
                }
            });
        }
        return features.getAllFields().isEmpty() ? Optional.empty() : Optional.of(features.build());
    }

    /** The parser gives a character for each escaped byte, and a descriptor wants them escaped. */
    private static String escaped(String bytes) {
        return bytes.chars()
                .mapToObj(c -> c < 256 ? "\\%03o".formatted(c) : Character.toString(c))
                .collect(joining());
    }
}
