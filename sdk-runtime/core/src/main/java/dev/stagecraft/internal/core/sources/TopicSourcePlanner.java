package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.internal.index.BuiltInFormats;
import dev.stagecraft.internal.core.codecs.FormatUse;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.KafkaSourceOptions.MessageFormat;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.PlannedTopic;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.AvroMessageDecoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.OnceCache;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.avro.SchemaHeaders;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.changes.DebeziumDecoder;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Checks a {@code kafka} source against its cluster and registry, and chooses its decoders. */
public final class TopicSourcePlanner {
    /** The decoder is by topic, since a registry reads a schema's id in the light of its topic's subject. */
    private record ValuePart(EventSpec spec, Function<String, RowDecoder> decoder) {}

    private record KeyPart(DataType type, Function<String, ValueDecoder> decoder) {
        static KeyPart of(DataType type, ValueDecoder decoder) {
            return new KeyPart(type, topic -> decoder);
        }
    }

    private final StepDefinition step;
    private final KafkaSourceOptions options;
    private final KafkaConnection connection;
    private final PipelineServices services;
    private final Cluster cluster;
    private final TopicNames topics;
    private @Nullable PlannedTopic fed;

    public TopicSourcePlanner(
            StepDefinition step, KafkaSourceOptions options, KafkaConnection connection, PipelineServices services) {
        this.step = step;
        this.options = options;
        this.connection = connection;
        this.services = services;
        this.cluster = services.surroundings().cluster(connection);
        this.topics = TopicNames.of(options);
    }

    /** For a topic that an earlier step writes. What that is going to create and register need not be there yet. */
    public TopicSourcePlanner fedBy(@Nullable PlannedTopic writer) {
        fed = writer;
        return this;
    }

    /** The source, or null where its problems leave its spec unknown. */
    public @Nullable TopicSource plan(Problems problems) {
        problems.attemptOn(
                connection.toString(),
                step.locate(topics.pattern() == null ? "topic" : "topicPattern"),
                () -> fed != null && fed.isCreated() ? List.of() : topics.in(cluster));
        ValuePart value = problems.attempt(
                step.locate(
                        options.spec() == null || options.valueFormat() == MessageFormat.PLUGIN ? "format" : "spec"),
                this::valuePart);
        KeyPart key = value == null ? null : problems.attempt(step.locate("keyFormat"), this::keyPart);
        if (value == null || key == null) {
            return null;
        }
        problems.attempt(
                step.locate("format"),
                () -> options.changes()
                        .check(
                                value.spec(),
                                options.valueFormat() == MessageFormat.GOLDENGATE_JSON,
                                options.valueFormat() == MessageFormat.DEBEZIUM_JSON));
        Shape shape = new Shape(
                value.spec(),
                key.type(),
                options.keyFormat() != null
                        && MessageFormat.of(options.keyFormat()).hasSchema(),
                options.isChangeData(),
                Map.of());
        return new TopicSource(
                step,
                shape,
                connection,
                topics,
                value.decoder(),
                key.decoder(),
                options.keyFormat(),
                options.format(),
                options.valueFormat().hasSchema() && options.schema() == null,
                options.dropsTombstones());
    }

    private ValuePart valuePart() {
        return switch (options.valueFormat()) {
            case JSON -> declared(RowDecoders::json);
            case JSON_LINES -> declared(RowDecoders::jsonLines);
            case GOLDENGATE_JSON -> declared((spec, rules) -> RowDecoders.goldenGate(spec, rules, options.changes()));
            case DEBEZIUM_JSON -> declared((spec, rules) -> RowDecoders.debezium(spec, rules, options.changes()));
            case AVRO, DEBEZIUM_AVRO, GOLDENGATE_AVRO -> avro();
            case PLUGIN -> ofPlugin();
            case TEXT -> single(DataType.STRING, ValueDecoders.text());
            case INT -> single(DataType.INT, ValueDecoders.int32());
            case LONG -> single(DataType.LONG, ValueDecoders.int64());
            case BYTES -> single(DataType.BYTES, ValueDecoders.bytes());
        };
    }

    private ValuePart declared(BiFunction<EventSpec, ConversionRules, RowDecoder> format) {
        EventSpec spec = SourceSpecs.declared(options.spec());
        RowDecoder decoder = format.apply(spec, rules());
        return new ValuePart(spec, topic -> decoder);
    }

    private ValuePart single(DataType type, ValueDecoder decoder) {
        EventSpec spec = SourceSpecs.single(options.spec(), type);
        RowDecoder rows = RowDecoders.single(spec, decoder, rules());
        return new ValuePart(spec, topic -> rows);
    }

    private ConversionRules rules() {
        return new ConversionRules(
                SourceSpecs.undeclared(options.extraFields(), step),
                new Notation(options.dateOrder(), options.decimalMark(), options.base64Decimals()));
    }

    private ValuePart ofPlugin() {
        PluginFormat format = services.pluginFormat(options.format(), BuiltInFormats.NAMES);
        ConversionRules rules = rules();
        Function<String, FormatUse> use = topic ->
                new FormatUse(topic, "value", options.schema(), options.subject(), rules.undeclared(), cluster);
        boolean isOneSchema = topics.pattern() == null || options.subject() != null || options.schema() != null;
        DataType type = isOneSchema ? typeOf(format, use.apply(topics.text())) : null;
        boolean isSingle = type != null && type.getKind() != DataType.Kind.STRUCT;
        EventSpec spec = isSingle
                ? SourceSpecs.single(options.spec(), requireNonNull(type))
                : SourceSpecs.declared(options.spec() == null && type != null ? type.getFields() : options.spec());
        return new ValuePart(
                spec,
                checked(once(topic -> isSingle
                        ? RowDecoders.single(
                                spec,
                                format.decoder(use.apply(topic), spec.getAttr(0).getType()),
                                rules)
                        : RowDecoders.objects(spec, format.decoder(use.apply(topic), DataType.struct(spec)), rules))));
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

    /** Makes a lone topic's decoder at once, so that its problems show before the run. */
    private <T> Function<String, T> checked(Function<String, T> decoder) {
        if (topics.pattern() == null) {
            requireNonNull(decoder.apply(topics.text()));
        }
        return decoder;
    }

    private KeyPart keysOfPlugin(FormatChoice choice) {
        PluginFormat format = services.pluginFormat(choice, PluginFormat.PLAIN);
        Function<String, FormatUse> use =
                topic -> new FormatUse(topic, "key", null, null, UndeclaredFields.IGNORED, cluster);
        DataType type = Optional.ofNullable(options.keyType())
                .or(() -> topics.pattern() == null ? format.type(use.apply(topics.text())) : Optional.empty())
                .orElse(DataType.JSON)
                .withNullable(true);
        Converter converter = Converters.to(type);
        return new KeyPart(type, checked(once(topic -> {
            ValueDecoder decoder = format.decoder(use.apply(topic), type);
            return SchemaHeaders.ofKeys(bytes -> converter.convert(decoder.decode(bytes)));
        })));
    }

    private ValuePart avro() {
        SchemaRegistry registry = cluster.registry();
        ConversionRules rules = rules();
        String named = options.subject();
        String subject = named != null ? named : subjectOfTheTopic("value");
        Schema reader = latest(subject, "value").orElse(null);
        if (reader == null && named != null) {
            throw new ConfigurationException("the registry has no subject \"" + subject + "\"");
        }
        if (reader == null && options.spec() == null) {
            throw unregistered(subject, "\"spec\" or \"subject\"");
        }
        // Under a pattern, a subject that is named gives the spec and the context, and each topic still has its own.

        UnaryOperator<String> subjectOf = topic -> named != null && topics.pattern() == null
                ? named
                : context() + registry.subjectOf(topic, "value", null);
        DataType type = reader == null ? null : AvroSchemas.typeOf(reader);
        if (type != null && type.getKind() != DataType.Kind.STRUCT) {
            EventSpec spec = SourceSpecs.single(options.spec(), type);
            return new ValuePart(
                    spec,
                    once(topic -> RowDecoders.single(
                            spec,
                            new AvroMessageDecoder(
                                    type, reader, registry, subjectOf.apply(topic), ConversionRules.DEFAULT),
                            rules)));
        }
        if (reader != null && options.spec() == null) {
            return new ValuePart(
                    AvroSchemas.typeOf(reader).getFields(),
                    once(topic -> RowDecoders.avro(reader, registry, subjectOf.apply(topic), rules)));
        }
        EventSpec spec = SourceSpecs.declared(options.spec());
        return new ValuePart(spec, once(topic -> RowDecoders.avro(spec, registry, subjectOf.apply(topic), rules)));
    }

    private static <T> Function<String, T> once(Function<String, T> decoder) {
        OnceCache<String, T> byTopic = new OnceCache<>();
        return topic -> byTopic.get(topic, decoder);
    }

    private KeyPart keyPart() {
        FormatChoice choice = requireNonNullElse(options.keyFormat(), Format.TEXT);
        if (!(choice instanceof Format builtIn)) {
            return keysOfPlugin(choice);
        }
        return switch (builtIn) {
            case TEXT -> KeyPart.of(DataType.STRING, ValueDecoders.text());
            case INT -> KeyPart.of(DataType.INT, ValueDecoders.int32());
            case LONG -> KeyPart.of(DataType.LONG, ValueDecoders.int64());
            case BYTES -> KeyPart.of(DataType.BYTES, ValueDecoders.bytes());
            case JSON -> {
                DataType type = requireNonNullElse(options.keyType(), DataType.JSON);
                yield KeyPart.of(
                        type,
                        options.valueFormat() == MessageFormat.DEBEZIUM_JSON
                                ? DebeziumDecoder.keys(type, rules().notation())
                                : ValueDecoders.json(type));
            }
            case AVRO -> {
                SchemaRegistry registry = cluster.registry();
                String subject = subjectOfTheTopic("key");
                Schema reader =
                        options.keyType() == null ? latest(subject, "key").orElse(null) : null;
                DataType type = Optional.ofNullable(reader)
                        .map(AvroSchemas::typeOf)
                        .or(() -> Optional.ofNullable(options.keyType()))
                        .orElseThrow(() -> unregistered(subject, "\"keyType\""))
                        .withNullable(true);
                yield new KeyPart(
                        type,
                        once(topic -> SchemaHeaders.ofKeys(new AvroMessageDecoder(
                                type,
                                reader,
                                registry,
                                registry.subjectOf(topic, "key", null),
                                ConversionRules.DEFAULT))));
            }
        };
    }

    /** That of the option {@code subject}. */
    private String context() {
        String named = options.subject();
        return named != null && named.startsWith(":.") ? named.substring(0, named.indexOf(':', 1) + 1) : "";
    }

    /** Null for a pattern. */
    private @Nullable String subjectOfTheTopic(String role) {
        return topics.pattern() != null ? null : cluster.registry().subjectOf(topics.text(), role, null);
    }

    private Optional<Schema> latest(@Nullable String subject, String role) {
        return Optional.ofNullable(subject)
                .flatMap(cluster.registry()::latest)
                .map(RegisteredSchema::schema)
                .or(() -> fed == null ? Optional.empty() : fed.schemaOf(role));
    }

    private static ConfigurationException unregistered(@Nullable String subject, String option) {
        if (subject == null) {
            return new ConfigurationException(
                    "the topics of a pattern may differ in their schemas, so give the option " + option);
        }
        return new ConfigurationException(
                "the registry has no subject \"" + subject + "\"; register its schema, or give the option " + option);
    }
}
