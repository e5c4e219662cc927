package dev.stagecraft.schemaformats.internal.jsonschema;

import com.fasterxml.jackson.databind.JsonNode;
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
 * Reads JSON that follows a schema's id. Writes with the step's {@code schema} file, its {@code subject}, or a schema
 * derived from the spec, and refuses a value that the schema forbids.
 */
@FormatPlugin(
        name = "json-schema",
        description = "JSON in Confluent's wire format, with a JSON Schema in the registry.")
public final class JsonSchemaFormat implements Codec {
    private static final String SCHEMA_TYPE = "JSON";

    /** The host calls it. */
    public JsonSchemaFormat() {}

    @Override
    public @Nullable DataType type(FormatContext context) {
        RegistrySchema latest = sourceOf(context).latest();
        DataType type =
                latest == null ? DataType.JSON : Forms.of(new Documents(latest)).type(false);
        return type.getKind() == DataType.Kind.JSON || type.getKind() == DataType.Kind.MAP ? null : type;
    }

    @Override
    public Reader reader(FormatContext context, DataType type) {
        Function<RegistrySchema, Reader> compile =
                schema -> new JsonReader(Forms.of(new Documents(schema)), context::converter);
        return sourceOf(context).reader(compile, compile);
    }

    @Override
    public Writer writer(FormatContext context, DataType type) {
        URI file = context.schemaFile();
        return context.registry(SCHEMA_TYPE)
                .writer(
                        latest -> {
                            RegistrySchema own = file != null
                                    ? SchemaFiles.read(file, context.resources())
                                    : DerivedSchema.of(RecordNames.of(context), type);
                            JsonNode title = new Documents(own).root().node().path("title");
                            return title.isTextual() ? own.withRecordName(title.asText()) : own;
                        },
                        schema -> new JsonWriter(new Documents(schema)));
    }

    private static SchemaSource sourceOf(FormatContext context) {
        return new SchemaSource(context, SCHEMA_TYPE, file -> SchemaFiles.read(file, context.resources()));
    }
}
