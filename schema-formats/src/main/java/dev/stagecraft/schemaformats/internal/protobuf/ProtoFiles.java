package dev.stagecraft.schemaformats.internal.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.RegistrySchema;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Links a schema with what it imports. */
final class ProtoFiles {
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");
    private static final Pattern BUNDLED = Pattern.compile("(google|confluent)(/\\w+){1,5}\\.proto");
    private static final Map<String, FileDescriptor> PROTOBUFS_OWN = Stream.of(
                    AnyProto.getDescriptor(),
                    ApiProto.getDescriptor(),
                    DescriptorProtos.getDescriptor(),
                    DurationProto.getDescriptor(),
                    EmptyProto.getDescriptor(),
                    FieldMaskProto.getDescriptor(),
                    SourceContextProto.getDescriptor(),
                    StructProto.getDescriptor(),
                    TimestampProto.getDescriptor(),
                    TypeProto.getDescriptor(),
                    WrappersProto.getDescriptor())
            .collect(toMap(FileDescriptor::getName, file -> file));

    private final Map<String, RegistrySchema> references = new HashMap<>();
    private final Map<String, FileDescriptor> linked = new HashMap<>(PROTOBUFS_OWN);
    private final Set<String> started = new HashSet<>();

    private ProtoFiles() {}

    /** @throws ConfigurationException if it is not a valid schema */
    static FileDescriptor compile(RegistrySchema schema) {
        ProtoFiles files = new ProtoFiles();
        files.collect(schema);
        return files.link("the Protobuf schema", schema.getText());
    }

    /** Registries give {@code .proto} text, but some clients register a descriptor in base64, and may get that back. */
    static FileDescriptorProto parse(String name, String text) {
        if (!BASE64.matcher(text.strip()).matches()) {
            return ProtoText.parse(name, text);
        }
        try {
            return FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text.strip()));
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw new ConfigurationException(name + " is neither .proto text nor a descriptor in base64", e);
        }
    }

    /** Whether registries and their clients know an import without a reference. */
    static boolean isWellKnown(String name) {
        return Stream.of("google/protobuf/", "google/type/", "confluent/").anyMatch(name::startsWith)
                && (PROTOBUFS_OWN.containsKey(name) || bundled(name).isPresent());
    }

    /** The text of one of Google's or Confluent's common files. */
    static Optional<String> bundled(String name) {
        if (!BUNDLED.matcher(name).matches()) {
            return Optional.empty();
        }
        // The Python client has Confluent's decimal in a folder of another name.
        try (InputStream in =
                ProtoFiles.class.getResourceAsStream("/" + name.replace("confluent/types/", "confluent/type/"))) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void collect(RegistrySchema schema) {
        schema.getReferences().forEach((name, reference) -> {
            if (references.putIfAbsent(name, reference) == null) {
                collect(reference);
            }
        });
    }

    private FileDescriptor link(String name, String text) {
        FileDescriptorProto.Builder file = parse(name, text).toBuilder().setName(name);
        if (!file.hasEdition()) {
            // In proto2, malformed text would otherwise be mended in silence.
            file.getOptionsBuilder().setJavaStringCheckUtf8(true);
        }
        FileDescriptor[] imports = file.getDependencyList().stream()
                .map(imported -> linkOnce(imported, name))
                .toArray(FileDescriptor[]::new);
        try {
            return FileDescriptor.buildFrom(file.build(), imports);
        } catch (DescriptorValidationException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new ConfigurationException(name + " is not valid: " + e.getMessage(), e);
        }
    }

    private FileDescriptor linkOnce(String imported, String importer) {
        FileDescriptor file = linked.get(imported);
        if (file == null) {
            if (!started.add(imported)) {
                throw new ConfigurationException(imported + " imports itself, through " + importer);
            }
            file = link(
                    imported,
                    Optional.ofNullable(references.get(imported))
                            .map(RegistrySchema::getText)
                            .or(() -> bundled(imported))
                            .orElseThrow(() -> new ConfigurationException(
                                    importer + " imports \"" + imported + "\", but has no reference of that name")));
            linked.put(imported, file);
        }
        return file;
    }
}
