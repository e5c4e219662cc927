package dev.stagecraft.internal.core.publishing;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.Resources;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.core.codecs.FormatUse;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.PartSerializer;
import dev.stagecraft.internal.core.surroundings.PartSerializer.Serialized;
import dev.stagecraft.internal.formats.ValueEncoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.AvroWriter;
import dev.stagecraft.internal.formats.avro.GenericValues;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.avro.SchemaHeaders;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.avro.SchemaStore;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How the key or the value of a topic's messages is encoded.
 *
 * @param role "key" or "value"
 * @param subject where the schema comes from, if it comes from the registry
 * @param serializerClass the operator's own, if the connection names one
 */
record MessagePart(
        String role,
        String topic,
        FormatChoice format,
        DataType type,
        @Nullable URI schemaFile,
        @Nullable String subject,
        @Nullable String serializerClass) {
    /** Encodes for one thread at a time. */
    interface Encoder {
        Serialized encode(Object value);
    }

    static boolean hasSchema(FormatChoice format) {
        return format == Format.AVRO || !(format instanceof Format);
    }

    /** Everything that keeps values of this type from being written, without writing anything. */
    List<String> problems(Resources resources, PipelineServices services, Cluster cluster, ExtraFields extraFields) {
        if (!hasSchema(format) && (schemaFile != null || subject != null)) {
            return List.of("a schema or a subject needs the format avro, or a plugin's");
        }
        if (schemaFile != null && subject != null) {
            return List.of("give either a schema or a subject");
        }
        if (format != Format.AVRO && serializerClass != null) {
            return List.of(("the connection names %1$s.serializer=%2$s, which is given Avro, but the format is %3$s;"
                            + " choose the format avro, or set %1$s.serializer: \"\" in the connection")
                    .formatted(role, serializerClass, format.getName()));
        }
        if (!(format instanceof Format builtIn)) {
            return services.pluginFormat(format, PluginFormat.PLAIN)
                    .problems(useOn(cluster, new UndeclaredFields(extraFields, topic)), type);
        }
        return switch (builtIn) {
            case JSON -> List.of();
            case AVRO -> AvroWriter.problems(type, schema(resources, cluster), extraFields);
            case TEXT -> problemsAs(DataType.STRING);
            case INT -> problemsAs(DataType.INT);
            case LONG -> problemsAs(DataType.LONG);
            case BYTES -> problemsAs(DataType.BYTES);
        };
    }

    /** Why the registry would refuse the schema. */
    List<String> refusals(Resources resources, Cluster cluster) {
        if (format != Format.AVRO
                || cluster.serializer(role).isPresent()
                || registered(resources, cluster).isPresent()) {
            return List.of();
        }

        Schema schema = ownSchema(resources);
        String own = subjectOf(schema, cluster);
        return SchemaStore.refusalOf(own, cluster.registry().incompatibilities(own, schema)).stream()
                .toList();
    }

    /** Registers the schema, if there is one to register. */
    Encoder open(
            Resources resources,
            PipelineServices services,
            Cluster cluster,
            WhenAbsent whenAbsent,
            UndeclaredFields undeclared,
            ExtraFields extraFields) {
        List<String> problems = problems(resources, services, cluster, extraFields);
        if (!problems.isEmpty()) {
            throw new ConfigurationException(
                    "cannot write the " + role + " of " + topic + ": " + String.join("; ", problems));
        }
        if (!(format instanceof Format builtIn)) {
            return plain(services.pluginFormat(format, PluginFormat.PLAIN)
                    .encoder(useOn(cluster, undeclared), type, whenAbsent));
        }
        return switch (builtIn) {
            case JSON -> plain(ValueEncoders.json(whenAbsent));
            case TEXT -> plain(ValueEncoders.text());
            case INT -> plain(ValueEncoders.int32());
            case LONG -> plain(ValueEncoders.int64());
            case BYTES -> plain(ValueEncoders.bytes());
            case AVRO -> avro(resources, cluster, whenAbsent, undeclared);
        };
    }

    private FormatUse useOn(Cluster cluster, UndeclaredFields undeclared) {
        return new FormatUse(topic, role, schemaFile, subject, undeclared, cluster);
    }

    private Encoder avro(Resources resources, Cluster cluster, WhenAbsent whenAbsent, UndeclaredFields undeclared) {
        PartSerializer serializer = cluster.serializer(role).orElse(null);
        if (serializer != null) {
            GenericValues generic =
                    new GenericValues(schema(resources, cluster), whenAbsent, ConversionRules.of(undeclared));
            return value -> serializer.serialize(topic, generic.of(value));
        }
        SchemaRegistry registry = cluster.registry();
        RegisteredSchema schema =
                registered(resources, cluster).orElseGet(() -> register(ownSchema(resources), cluster));
        ValueEncoder encoder = ValueEncoders.avro(type, schema.schema(), schema.id(), whenAbsent, undeclared);
        UUID guid = registry.guidForHeader(
                        role, schema.id(), subject != null ? subject : subjectOf(schema.schema(), cluster))
                .orElse(null);
        if (guid == null) {
            return plain(encoder);
        }
        List<Header> headers =
                List.of(SchemaHeaders.naming(role.equals("key") ? SchemaHeaders.KEY : SchemaHeaders.VALUE, guid));
        return value -> new Serialized(SchemaHeaders.withoutPrefix(encoder.encode(value)), headers);
    }

    private static Encoder plain(ValueEncoder encoder) {
        return value -> new Serialized(encoder.encode(value), List.of());
    }

    private List<String> problemsAs(DataType written) {
        return Converters.canConvert(type, written)
                ? List.of()
                : List.of("a %s of the type %s cannot be written as %s".formatted(role, type, format.getName()));
    }

    Schema schema(Resources resources, Cluster cluster) {
        return registered(resources, cluster).map(RegisteredSchema::schema).orElseGet(() -> ownSchema(resources));
    }

    /** The schema to write with, where the step or the connection says to take it from the registry. */
    private Optional<RegisteredSchema> registered(Resources resources, Cluster cluster) {
        if (subject != null) {
            return Optional.of(latest(subject, cluster));
        }
        Schema own = ownSchema(resources);
        // An operator's serializer reads the registry's settings for itself.
        return cluster.serializer(role).isPresent()
                ? Optional.empty()
                : cluster.registry().pinned(subjectOf(own, cluster));
    }

    private Schema ownSchema(Resources resources) {
        if (schemaFile == null) {
            // A null is a missing key or a tombstone, never a datum.
            return AvroSchemas.derive(type.withNullable(false), role.equals("key") ? topic + "-key" : topic);
        }
        String text = resources.text(schemaFile);
        try {
            return AvroSchemas.parse(text);
        } catch (ConfigurationException e) {
            throw new ConfigurationException(Uris.show(schemaFile) + ": " + e.getMessage(), e);
        }
    }

    private RegisteredSchema register(Schema schema, Cluster cluster) {
        return new RegisteredSchema(cluster.registry().register(subjectOf(schema, cluster), schema), schema);
    }

    private static RegisteredSchema latest(String subject, Cluster cluster) {
        return cluster.registry()
                .latest(subject)
                .orElseThrow(() -> new ConfigurationException("the registry has no subject \"" + subject
                        + "\"; register its schema, or give the option \"schema\""));
    }

    private String subjectOf(Schema schema, Cluster cluster) {
        return cluster.registry().subjectOf(topic, role, schema);
    }
}
