package dev.stagecraft.schemaformats.internal;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.FormatContext;
import dev.stagecraft.api.RegistrySchema;
import java.net.URI;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a reader's schemas come from: the step's file, or else the registry. */
public final class SchemaSource {
    private final FormatContext context;
    private final String schemaType;
    private final @Nullable RegistrySchema file;

    /** @param load reads a schema file with those that it refers to */
    public SchemaSource(FormatContext context, String schemaType, Function<URI, RegistrySchema> load) {
        URI named = context.schemaFile();
        this.context = context;
        this.schemaType = schemaType;
        this.file = named == null ? null : load.apply(named);
    }

    /** The schema that gives the spec; null while the subject has none. */
    public @Nullable RegistrySchema latest() {
        return file != null ? file : context.registry(schemaType).latest();
    }

    /**
     * @param framed reads what follows a schema's id
     * @param plain reads a message that names no schema, with the file's
     */
    public Codec.Reader reader(
            Function<RegistrySchema, Codec.Reader> framed, Function<RegistrySchema, Codec.Reader> plain) {
        if (file == null) {
            return context.registry(schemaType).reader(framed);
        }
        Codec.Reader unnamed = plain.apply(file);
        Codec.Reader named = registryReaderIfAny(framed);
        // Neither Protobuf nor JSON starts with a zero.
        return bytes -> (bytes.length > 0 && bytes[0] == 0 ? named : unnamed).read(bytes);
    }

    private Codec.Reader registryReaderIfAny(Function<RegistrySchema, Codec.Reader> framed) {
        try {
            return context.registry(schemaType).reader(framed);
        } catch (ConfigurationException noRegistry) {
            return bytes -> {
                throw new BadValueException("it starts like Confluent's wire format, but " + noRegistry.getMessage());
            };
        }
    }
}
