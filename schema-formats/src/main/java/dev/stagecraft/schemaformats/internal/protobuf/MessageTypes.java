package dev.stagecraft.schemaformats.internal.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.stagecraft.api.ConfigurationException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds message types in a file. */
final class MessageTypes {
    private MessageTypes() {}

    /** @param name null for the only one that no other holds */
    static Descriptor choose(FileDescriptor file, @Nullable String name) {
        List<Descriptor> found = name == null ? roots(file) : named(file, name);
        if (found.size() != 1) {
            throw noChoice(file, found.isEmpty() ? name : null);
        }
        return found.get(0);
    }

    /** @param unknown a name that nothing has; null if there are several to choose from */
    static ConfigurationException noChoice(FileDescriptor file, @Nullable String unknown) {
        List<String> known = all(file).map(Descriptor::getFullName).toList();
        if (known.isEmpty()) {
            return new ConfigurationException("the Protobuf schema declares no message");
        }
        String problem = unknown != null
                ? "the Protobuf schema has no message \"" + unknown + "\""
                : "the Protobuf schema has several messages; say which, as in format: {name: protobuf, message: "
                        + known.get(0) + "}";
        return new ConfigurationException(problem + "\nits messages are: " + String.join(", ", known));
    }

    static Optional<Descriptor> onlyRoot(FileDescriptor file) {
        List<Descriptor> roots = roots(file);
        return roots.size() == 1 ? Optional.of(roots.get(0)) : Optional.empty();
    }

    /** The same type in another version of its file, or else itself. */
    static Descriptor counterpart(Descriptor type, FileDescriptor version) {
        return all(version)
                .filter(other -> other.getFullName().equals(type.getFullName()))
                .findFirst()
                .orElse(type);
    }

    /** A name may leave out the package and the outer messages. */
    static boolean isNamed(Descriptor type, String name) {
        return ("." + type.getFullName()).endsWith(name.startsWith(".") ? name : "." + name);
    }

    static List<Descriptor> named(FileDescriptor file, String name) {
        List<Descriptor> found = all(file).filter(type -> isNamed(type, name)).toList();
        // Order means the outer one, even where a Refund.Order exists.
        List<Descriptor> outer =
                found.stream().filter(type -> type.getContainingType() == null).toList();
        return outer.isEmpty() ? found : outer;
    }

    /** The top-level types that are no field of another. */
    private static List<Descriptor> roots(FileDescriptor file) {
        Set<Descriptor> held = new HashSet<>();
        for (Descriptor outer : file.getMessageTypes()) {
            withNested(outer)
                    .flatMap(type -> type.getFields().stream())
                    .filter(field -> field.getJavaType() == FieldDescriptor.JavaType.MESSAGE)
                    .map(FieldDescriptor::getMessageType)
                    .filter(type -> !type.equals(outer))
                    .forEach(held::add);
        }
        return file.getMessageTypes().stream()
                .filter(type -> !held.contains(type))
                .toList();
    }

    private static Stream<Descriptor> all(FileDescriptor file) {
        return file.getMessageTypes().stream()
                .flatMap(MessageTypes::withNested)
                .filter(type -> !type.getOptions().getMapEntry());
    }

    private static Stream<Descriptor> withNested(Descriptor type) {
        return Stream.concat(Stream.of(type), type.getNestedTypes().stream().flatMap(MessageTypes::withNested));
    }
}
