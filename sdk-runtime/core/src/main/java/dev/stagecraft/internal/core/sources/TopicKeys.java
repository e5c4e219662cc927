package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.core.codecs.FormatUse;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.sources.KafkaSourceOptions.MessageFormat;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.AvroMessageDecoder;
import dev.stagecraft.internal.formats.avro.AvroPayloads;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.SchemaHeaders;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.DebeziumDecoder;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.connect.Payload;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Chooses how the keys of a {@code kafka} source are read. */
final class TopicKeys {
    /** @param format null where nobody has named one, so that keys are text if a step reads them */
    record Part(@Nullable FormatChoice format, DataType type, Function<String, ValueDecoder> decoder) {}

    private final KafkaSourceOptions options;
    private final TopicNames topics;
    private final TopicSchemas schemas;
    private final PipelineServices services;

    TopicKeys(KafkaSourceOptions options, TopicSchemas schemas, PipelineServices services) {
        this.options = options;
        this.topics = TopicNames.of(options);
        this.schemas = schemas;
        this.services = services;
    }

    Part choose() {
        FormatChoice choice = options.keyFormat();
        if (choice == null) {
            boolean areAvro = options.valueFormat() == MessageFormat.DEBEZIUM_AVRO
                    && options.schema() == null
                    && (options.keyType() != null || schemas.ofKeys().isPresent());
            return areAvro ? avro() : plain(DataType.STRING, ValueDecoders.text());
        }
        if (!(choice instanceof Format format)) {
            return ofPlugin(choice);
        }
        return switch (format) {
            case TEXT -> plain(DataType.STRING, ValueDecoders.text());
            case INT -> plain(DataType.INT, ValueDecoders.int32());
            case LONG -> plain(DataType.LONG, ValueDecoders.int64());
            case BYTES -> plain(DataType.BYTES, ValueDecoders.bytes());
            case JSON -> {
                DataType type = requireNonNullElse(options.keyType(), DataType.JSON);
                yield plain(
                        type,
                        options.product() == ChangeFeed.Product.DEBEZIUM
                                ? DebeziumDecoder.keys(Payload::ofJson, type, options.notation())
                                : ValueDecoders.json(type));
            }
            case AVRO -> avro();
        };
    }

    private Part plain(DataType type, ValueDecoder decoder) {
        return new Part(options.keyFormat(), type, topic -> decoder);
    }

    private Part avro() {
        SchemaRegistry registry = schemas.cluster().registry();
        boolean ofDebezium = options.valueFormat() == MessageFormat.DEBEZIUM_AVRO;
        Schema reader = options.keyType() == null ? schemas.ofKeys().orElseThrow(schemas::keysAreUnregistered) : null;
        DataType type = (reader == null
                        ? requireNonNull(options.keyType())
                        : ofDebezium
                                ? withAnyFields(AvroPayloads.typeOf(reader).meaning(options.zone() != null))
                                : AvroSchemas.typeOf(reader))
                .withNullable(true);
        return new Part(
                Format.AVRO,
                type,
                topics.each(topic -> SchemaHeaders.ofKeys(
                        ofDebezium
                                ? DebeziumDecoder.keys(
                                        AvroPayloads.framed(registry, schemas.subjectOfKeys(topic)),
                                        type,
                                        options.notation())
                                : new AvroMessageDecoder(
                                        type,
                                        reader,
                                        registry,
                                        schemas.subjectOfKeys(topic),
                                        ConversionRules.DEFAULT))));
    }

    private Part ofPlugin(FormatChoice choice) {
        PluginFormat format = services.pluginFormat(choice, PluginFormat.PLAIN);
        Function<String, FormatUse> use =
                topic -> new FormatUse(topic, "key", null, null, UndeclaredFields.IGNORED, schemas.cluster());
        DataType type = Optional.ofNullable(options.keyType())
                .or(() -> topics.pattern() == null ? format.type(use.apply(topics.text())) : Optional.empty())
                .orElse(DataType.JSON)
                .withNullable(true);
        Converter converter = Converters.to(type);
        return new Part(choice, type, topics.each(topic -> {
            ValueDecoder decoder = format.decoder(use.apply(topic), type);
            return SchemaHeaders.ofKeys(bytes -> converter.convert(decoder.decode(bytes)));
        }));
    }

    /** A key from before the table's primary key grew lacks a field, and its change still has the whole row. */
    private static DataType withAnyFields(DataType key) {
        return key.getKind() != DataType.Kind.STRUCT
                ? key
                : DataType.struct(EventSpec.of(key.getFields().getAttrs().stream()
                        .map(field ->
                                AttrSpec.of(field.getName(), field.getType().withNullable(true)))
                        .toList()));
    }
}
