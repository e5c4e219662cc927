package dev.stagecraft.schemaformats.internal.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.FormatContext;
import dev.stagecraft.api.FormatPlugin;
import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.schemaformats.internal.RecordNames;
import dev.stagecraft.schemaformats.internal.SchemaSource;
import java.io.Writer;
import java.net.URI;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads each message with the schema that it names in the registry. Writes with the step's {@code schema} file, its
 * {@code subject}, or a schema derived from the spec.
 */
@FormatPlugin(
        name = "protobuf",
        description = "Protobuf in Confluent's wire format.",
        options = ProtobufFormat.Options.class)
public final class ProtobufFormat implements Codec {
    private static final String SCHEMA_TYPE = "PROTOBUF";

    /** @param message the type of the messages, such as {@code Order} or {@code shop.Order.Line}; by default the schema's only one that no other holds */
    public record Options(@Nullable String message) {}

    /** The host calls it. */
    public ProtobufFormat() {}

    @Override
    public @Nullable DataType type(FormatContext context) {
        RegistrySchema latest = sourceOf(context).latest();
        return latest == null ? null : ProtoTypes.of(messageIn(latest, context));
    }

    @Override
    public Reader reader(FormatContext context, DataType type) {
        SchemaSource source = sourceOf(context);
        RegistrySchema schema = source.latest();
        FileDescriptor latest = schema == null ? null : ProtoFiles.compile(schema);
        String named = context.options(Options.class).message();
        if (named != null && latest != null && MessageTypes.named(latest, named).isEmpty()) {
            throw MessageTypes.noChoice(latest, named);
        }
        // A spec that was taken from one type says nothing of the others.
        String expected = named != null || latest == null
                ? named
                : MessageTypes.onlyRoot(latest)
                        .filter(root -> ProtoTypes.of(root).equals(type.withNullable(true)))
                        .map(Descriptor::getName)
                        .orElse(null);
        Function<Descriptor, Reader> readers = written -> {
            if (expected != null && !MessageTypes.isNamed(written, expected)) {
                throw new BadValueException(
                        "expected a message of the type %s, found %s; to read any type, give a spec and not the format's option \"message\""
                                .formatted(expected, written.getFullName()));
            }
            return new MessageReader(
                    written, latest == null ? written : MessageTypes.counterpart(written, latest), type);
        };
        return source.reader(
                written -> MessageIndexes.reader(ProtoFiles.compile(written), readers),
                file -> readers.apply(messageIn(file, context)));
    }

    @Override
    public Writer writer(FormatContext context, DataType type) {
        URI file = context.schemaFile();
        String named = context.options(Options.class).message();
        return context.registry(SCHEMA_TYPE)
                .writer(
                        latest -> {
                            if (file == null) {
                                return DerivedProto.of(named != null ? named : RecordNames.of(context), type, latest);
                            }
                            RegistrySchema own = ProtoImports.read(file, context.resources());
                            return own.withRecordName(messageIn(own, context).getFullName());
                        },
                        schema -> new MessageWriter(messageIn(schema, context), type, context::converter));
    }

    private static SchemaSource sourceOf(FormatContext context) {
        return new SchemaSource(context, SCHEMA_TYPE, file -> ProtoImports.read(file, context.resources()));
    }

    private static Descriptor messageIn(RegistrySchema schema, FormatContext context) {
        return MessageTypes.choose(
                ProtoFiles.compile(schema), context.options(Options.class).message());
    }
}
