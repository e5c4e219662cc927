package dev.stagecraft.schemaformats.internal.protobuf;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.schemaformats.internal.RecordNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Derives a schema from a spec. Readers know a field by its number, so a new version keeps every field of the one before
 * in its place, even those that the spec has lost, and adds the new ones at the end.
 */
final class DerivedProto {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final String OTHER_WAYS = "write with the option \"schema\" or \"subject\"";

    private final Set<String> imports = new TreeSet<>();
    private final StringBuilder body = new StringBuilder();

    private DerivedProto() {}

    /**
     * @param name the message's, with any package
     * @param latest the subject's
     */
    static RegistrySchema of(String name, DataType type, @Nullable RegistrySchema latest) {
        DataType row = type.getKind() == DataType.Kind.STRUCT
                ? type
                : DataType.struct(EventSpec.of(List.of(AttrSpec.of("value", type))));
        DataType fields = held(row);
        return textOf(name, latest == null ? fields : merged(earlier(name, latest), fields, ""))
                .withRecordName(name);
    }

    /** The type as it is read back. What Protobuf has no common type for is text. */
    private static DataType held(DataType type) {
        return switch (type.getKind()) {
            case DECIMAL, LOCAL_TIMESTAMP, JSON -> DataType.STRING;
            case ARRAY -> isCollection(type.getElement()) ? DataType.STRING : DataType.array(held(type.getElement()));
            case MAP -> isCollection(type.getElement()) ? DataType.STRING : DataType.map(held(type.getElement()));
            case STRUCT ->
                DataType.struct(EventSpec.of(type.getFields().getAttrs().stream()
                        .map(attr -> AttrSpec.of(attr.getName(), held(attr.getType())))
                        .toList()));
            default -> type.withNullable(true);
        };
    }

    private static boolean isCollection(DataType type) {
        return type.getKind() == DataType.Kind.ARRAY || type.getKind() == DataType.Kind.MAP;
    }

    private static DataType earlier(String name, RegistrySchema latest) {
        return MessageTypes.onlyRoot(ProtoFiles.compile(latest))
                .filter(root -> root.getFullName().equals(name) && isDerived(root, name))
                .map(ProtoTypes::structOf)
                .orElseThrow(() -> new ConfigurationException(
                        "the subject's latest schema is not one that was derived for the message " + name
                                + ", so a derived one could give its field numbers other meanings; " + OTHER_WAYS));
    }

    private static boolean isDerived(Descriptor root, String name) {
        return numbersAlike(
                root, MessageTypes.choose(ProtoFiles.compile(textOf(name, held(ProtoTypes.structOf(root)))), null));
    }

    /** Registries print a schema in their own way, so the texts cannot be compared. */
    private static boolean numbersAlike(Descriptor one, Descriptor derived) {
        return one.getFullName().equals(derived.getFullName())
                && one.getFields().size() == derived.getFields().size()
                && derived.getFields().stream().allMatch(field -> {
                    FieldDescriptor other = one.findFieldByNumber(field.getNumber());
                    return other != null
                            && other.getName().equals(field.getName())
                            && other.getType() == field.getType()
                            && (field.getType() != FieldDescriptor.Type.MESSAGE
                                    || numbersAlike(other.getMessageType(), field.getMessageType()));
                });
    }

    private static DataType merged(DataType old, DataType now, String path) {
        Set<DataType> both = Set.copyOf(List.of(old, now));
        if (both.equals(Set.of(DataType.INT, DataType.LONG))) {
            // They are the same on the wire.
            return DataType.LONG;
        }
        if (old.getKind() != now.getKind()) {
            throw new ConfigurationException(
                    "%s: the subject's schema has this field as %s, so it cannot become %s; cast or rename the attribute, or %s"
                            .formatted(path, old, now, OTHER_WAYS));
        }
        return switch (old.getKind()) {
            case ARRAY -> DataType.array(merged(old.getElement(), now.getElement(), path));
            case MAP -> DataType.map(merged(old.getElement(), now.getElement(), path));
            case STRUCT -> {
                Map<String, DataType> fields = new LinkedHashMap<>();
                old.getFields().getAttrs().forEach(attr -> fields.put(attr.getName(), attr.getType()));
                for (AttrSpec attr : now.getFields().getAttrs()) {
                    String inner = path.isEmpty() ? attr.getName() : path + "." + attr.getName();
                    fields.merge(attr.getName(), attr.getType(), (before, after) -> merged(before, after, inner));
                }
                yield DataType.struct(EventSpec.of(fields.entrySet().stream()
                        .map(field -> AttrSpec.of(field.getKey(), field.getValue()))
                        .toList()));
            }
            default -> old;
        };
    }

    private static RegistrySchema textOf(String name, DataType type) {
        DerivedProto file = new DerivedProto();
        int dot = name.lastIndexOf('.');
        file.addMessage(name.substring(dot + 1), type.getFields(), "");
        return RegistrySchema.of(
                "syntax = \"proto3\";\n" + (dot < 0 ? "" : "package " + name.substring(0, dot) + ";\n")
                        + file.imports.stream()
                                .map(imported -> "import \"" + imported + "\";\n")
                                .collect(joining()) + "\n" + file.body,
                Map.of());
    }

    private void addMessage(String name, EventSpec fields, String indent) {
        body.append(indent).append("message ").append(name).append(" {\n");
        for (int i = 0; i < fields.getNoAttrs(); i++) {
            AttrSpec attr = fields.getAttr(i);
            if (!NAME.matcher(attr.getName()).matches()) {
                throw new ConfigurationException(
                        "\"%s\" cannot be the name of a Protobuf field, which has only ASCII letters, digits and _; rename the attribute"
                                .formatted(attr.getName()));
            }
            DataType type = attr.getType();
            String single = typeName(isCollection(type) ? type.getElement() : type, attr.getName(), indent + "  ");
            String declared = switch (type.getKind()) {
                case ARRAY -> "repeated " + single;
                case MAP -> "map<string, " + single + ">";
                case STRUCT, TIMESTAMP, DATE, TIME -> single;
                // Without it, null would be read as zero.
                default -> "optional " + single;
            };
            body.append("%s  %s %s = %s;\n".formatted(indent, declared, attr.getName(), i + 1));
        }
        body.append(indent).append("}\n");
    }

    /** It also declares or imports the type. */
    private String typeName(DataType type, String field, String indent) {
        return switch (type.getKind()) {
            case BOOLEAN -> "bool";
            case INT -> "int32";
            case LONG -> "int64";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case BYTES -> "bytes";
            case TIMESTAMP -> imported("google.protobuf.Timestamp");
            case DATE -> imported("google.type.Date");
            case TIME -> imported("google.type.TimeOfDay");
            case STRUCT -> {
                String name = RecordNames.capitalised(field) + "Struct";
                addMessage(name, type.getFields(), indent);
                yield name;
            }
            default -> "string";
        };
    }

    private String imported(String type) {
        imports.add(type.replace('.', '/').toLowerCase(Locale.ROOT) + ".proto");
        return type;
    }
}
