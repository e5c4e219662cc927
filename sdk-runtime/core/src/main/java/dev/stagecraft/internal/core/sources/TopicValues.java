package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.index.BuiltInFormats;
import dev.stagecraft.internal.core.codecs.FormatUse;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.AvroMessageDecoder;
import dev.stagecraft.internal.formats.avro.AvroPayloads;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.changes.ChangeSchema;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Chooses how the values of a {@code kafka} source are read. */
final class TopicValues {
    /** The decoder is by topic, since a registry reads a schema's id in the light of its topic's subject. */
    record Part(EventSpec spec, Function<String, RowDecoder> decoder, RowKeys rowKeys) {}

    private final KafkaSourceOptions options;
    private final TopicNames topics;
    private final TopicSchemas schemas;
    private final PipelineServices services;
    private final ConversionRules rules;
    private final ChangeOptions withoutSchema;

    TopicValues(StepDefinition step, KafkaSourceOptions options, TopicSchemas schemas, PipelineServices services) {
        this.options = options;
        this.topics = TopicNames.of(options);
        this.schemas = schemas;
        this.services = services;
        this.rules = options.rules(step);
        this.withoutSchema = options.changes(ConnectType.UNKNOWN, List.of());
    }

    Part choose() {
        return switch (options.valueFormat()) {
            case JSON -> json(null, RowDecoders::json);
            case JSON_LINES -> json(null, RowDecoders::jsonLines);
            case GOLDENGATE_JSON, DEBEZIUM_JSON -> {
                ChangeFeed feed = ChangeFeed.json(requireNonNull(options.product()));
                yield json(feed, (spec, given) -> feed.decoder(spec, given, withoutSchema));
            }
            case GOLDENGATE_AVRO, DEBEZIUM_AVRO -> avroChanges(requireNonNull(options.product()));
            case AVRO -> schemas.ofFile().map(this::bareAvro).orElseGet(this::avro);
            case TEXT -> single(DataType.STRING, topic -> ValueDecoders.text());
            case INT -> single(DataType.INT, topic -> ValueDecoders.int32());
            case LONG -> single(DataType.LONG, topic -> ValueDecoders.int64());
            case BYTES -> single(DataType.BYTES, topic -> ValueDecoders.bytes());
            case PLUGIN -> ofPlugin();
        };
    }

    private Part json(@Nullable ChangeFeed feed, BiFunction<EventSpec, ConversionRules, RowDecoder> format) {
        EventSpec spec = SourceSpecs.declared(options.spec());
        RowDecoder decoder = format.apply(spec, rules);
        return new Part(spec, topic -> decoder, RowKeys.of(withoutSchema, feed, rules.notation()));
    }

    private Part single(DataType type, Function<String, ValueDecoder> decoder) {
        EventSpec spec = SourceSpecs.single(options.spec(), type);
        return rows(spec, topic -> RowDecoders.single(spec, decoder.apply(topic), rules));
    }

    private Part rows(EventSpec spec, Function<String, RowDecoder> decoder) {
        return new Part(spec, topics.each(decoder), RowKeys.of(withoutSchema.primaryKey()));
    }

    private Part bareAvro(Schema schema) {
        EventSpec spec = options.spec() == null ? AvroSchemas.specOf(schema) : SourceSpecs.declared(options.spec());
        return rows(spec, topic -> RowDecoders.avro(spec, schema, rules));
    }

    private Part avro() {
        SchemaRegistry registry = schemas.cluster().registry();
        Schema reader = schemas.ofValues().orElse(null);
        DataType type = reader == null ? null : AvroSchemas.typeOf(reader);
        if (type != null && type.getKind() != DataType.Kind.STRUCT) {
            return single(
                    type,
                    topic -> new AvroMessageDecoder(
                            type, reader, registry, schemas.subjectOfValues(topic), ConversionRules.DEFAULT));
        }
        if (reader != null && options.spec() == null) {
            return rows(
                    AvroSchemas.specOf(reader),
                    topic -> RowDecoders.avro(reader, registry, schemas.subjectOfValues(topic), rules));
        }
        EventSpec spec = SourceSpecs.declared(options.spec());
        return rows(spec, topic -> RowDecoders.avro(spec, registry, schemas.subjectOfValues(topic), rules));
    }

    private Part avroChanges(ChangeFeed.Product product) {
        Optional<Schema> file = schemas.ofFile();
        // Where a topic holds several tables, its latest schemas are those of whichever changed last.
        boolean isOneTable = file.isPresent() || options.table() == null || options.subject() != null;
        if (!isOneTable && options.spec() == null) {
            throw new ConfigurationException(
                    "the topic's latest schema may be another table's, so with \"table\" give the option \"spec\" or \"subject\"");
        }
        Optional<Schema> latest = file.or(() -> isOneTable ? schemas.ofValues() : Optional.empty());
        ChangeSchema schema =
                new ChangeSchema(product, latest.map(AvroPayloads::typeOf).orElse(ConnectType.UNKNOWN));
        EventSpec spec = options.specOf(schema);
        ChangeOptions changes =
                options.changes(schema.type(), keyOf(schema, spec, file.isEmpty() && options.table() == null));
        Function<String, ChangeFeed> feeds = topic -> file.map(only -> ChangeFeed.avro(product, only))
                .orElseGet(() -> ChangeFeed.avro(
                        product,
                        schemas.cluster().registry(),
                        schemas.subjectOfValues(topic),
                        schemas.subjectOfKeys(topic)));
        return new Part(
                spec,
                topics.each(topic -> feeds.apply(topic).decoder(spec, rules, changes)),
                topics.pattern() == null
                        ? RowKeys.of(changes, feeds.apply(topics.text()), rules.notation())
                        : RowKeys.of(changes.primaryKey()));
    }

    /** None unless the spec has every part of it. */
    private List<String> keyOf(ChangeSchema schema, EventSpec spec, boolean asksRegistry) {
        if (options.primaryKey() != null) {
            return List.of();
        }
        List<String> columns = schema.markedKey();
        if (columns.isEmpty() && asksRegistry) {
            columns = schemas.ofKeys()
                    .map(key -> schema.keyOf(AvroPayloads.typeOf(key)))
                    .orElse(List.of());
        }
        FieldMatcher matcher = FieldMatcher.of(spec);
        for (String column : columns) {
            if (matcher.fieldOf(column) < 0 && options.isTable()) {
                throw new ConfigurationException(
                        "the key of the changes has the field " + column
                                + ", which the spec lacks, so give the option \"primaryKey\"\n"
                                + "where one topic holds several tables, add their name to it, as with metadata: {shard: source.table}");
            }
        }
        return columns.stream().allMatch(column -> matcher.fieldOf(column) >= 0)
                ? columns.stream()
                        .map(column -> spec.getAttr(matcher.fieldOf(column)).getName())
                        .toList()
                : List.of();
    }

    private Part ofPlugin() {
        PluginFormat format = services.pluginFormat(options.format(), BuiltInFormats.NAMES);
        Function<String, FormatUse> use = topic -> new FormatUse(
                topic, "value", options.schema(), options.subject(), rules.undeclared(), schemas.cluster());
        boolean isOneSchema = topics.pattern() == null || options.subject() != null || options.schema() != null;
        DataType type = isOneSchema ? typeOf(format, use.apply(topics.text())) : null;
        if (type != null && type.getKind() != DataType.Kind.STRUCT) {
            DataType wanted =
                    SourceSpecs.single(options.spec(), type).getAttr(0).getType();
            return single(type, topic -> format.decoder(use.apply(topic), wanted));
        }
        EventSpec spec =
                SourceSpecs.declared(options.spec() == null && type != null ? type.getFields() : options.spec());
        return rows(
                spec,
                topic -> RowDecoders.objects(spec, format.decoder(use.apply(topic), DataType.struct(spec)), rules));
    }

    /** A declared spec needs the format's type only to know whether its one attribute is the whole message. */
    private @Nullable DataType typeOf(PluginFormat format, FormatUse use) {
        EventSpec declared = options.spec();
        try {
            return declared == null || declared.getNoAttrs() == 1
                    ? format.type(use).orElse(null)
                    : null;
        } catch (ConfigurationException e) {
            if (declared == null) {
                throw e;
            }
            return null;
        }
    }
}
