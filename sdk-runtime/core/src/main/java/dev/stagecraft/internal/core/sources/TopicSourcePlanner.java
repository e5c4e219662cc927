package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Format;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.KafkaSourceOptions.MessageFormat;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.AvroMessageDecoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.avro.SchemaHeaders;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.changes.DebeziumDecoder;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Notation;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Checks a {@code kafka} source against its cluster and registry, and chooses its decoders. */
public final class TopicSourcePlanner {
    private record ValuePart(EventSpec spec, RowDecoder decoder) {}

    private record KeyPart(DataType type, ValueDecoder decoder) {}

    private final StepDefinition step;
    private final KafkaSourceOptions options;
    private final KafkaConnection connection;
    private final Cluster cluster;
    private final TopicNames topics;

    public TopicSourcePlanner(
            StepDefinition step, KafkaSourceOptions options, KafkaConnection connection, Cluster cluster) {
        this.step = step;
        this.options = options;
        this.connection = connection;
        this.cluster = cluster;
        this.topics = TopicNames.of(options);
    }

    /** The source, or null where its problems leave its spec unknown. */
    public @Nullable TopicSource plan(Problems problems) {
        problems.attemptOn(
                connection.toString(),
                step.locate(topics.pattern() == null ? "topic" : "topicPattern"),
                () -> topics.in(cluster));
        ValuePart value = problems.attempt(step.locate(options.spec() == null ? "format" : "spec"), this::valuePart);
        KeyPart key = value == null ? null : problems.attempt(step.locate("keyFormat"), this::keyPart);
        if (value == null || key == null) {
            return null;
        }
        problems.attempt(
                step.locate("format"),
                () -> options.changes()
                        .check(
                                value.spec(),
                                options.format() == MessageFormat.GOLDENGATE_JSON,
                                options.format() == MessageFormat.DEBEZIUM_JSON));
        Shape shape = new Shape(
                value.spec(), key.type(), options.keyFormat() == Format.AVRO, options.isChangeData(), Map.of());
        return new TopicSource(
                step,
                shape,
                connection,
                topics,
                value.decoder(),
                key.decoder(),
                options.keyFormat(),
                options.format(),
                options.dropsTombstones());
    }

    private ValuePart valuePart() {
        return switch (options.format()) {
            case JSON -> declared(RowDecoders::json);
            case JSON_LINES -> declared(RowDecoders::jsonLines);
            case GOLDENGATE_JSON -> declared((spec, rules) -> RowDecoders.goldenGate(spec, rules, options.changes()));
            case DEBEZIUM_JSON -> declared((spec, rules) -> RowDecoders.debezium(spec, rules, options.changes()));
            case AVRO -> avro();
            case TEXT -> single(DataType.STRING, ValueDecoders.text());
            case INT -> single(DataType.INT, ValueDecoders.int32());
            case LONG -> single(DataType.LONG, ValueDecoders.int64());
            case BYTES -> single(DataType.BYTES, ValueDecoders.bytes());
        };
    }

    private ValuePart declared(BiFunction<EventSpec, ConversionRules, RowDecoder> format) {
        EventSpec spec = SourceSpecs.declared(options.spec());
        return new ValuePart(spec, format.apply(spec, rules()));
    }

    private ValuePart single(DataType type, ValueDecoder decoder) {
        EventSpec spec = SourceSpecs.single(options.spec(), type);
        return new ValuePart(spec, RowDecoders.single(spec, decoder, rules()));
    }

    private ConversionRules rules() {
        return new ConversionRules(
                SourceSpecs.undeclared(options.extraFields(), step),
                new Notation(options.dateOrder(), options.decimalMark(), options.base64Decimals()));
    }

    private ValuePart avro() {
        SchemaRegistry registry = cluster.registry();
        String subject = requireNonNullElse(options.subject(), topics.text() + "-value");
        Schema reader = (options.subject() == null ? registered(subject) : latest(subject)).orElse(null);
        if (reader == null && options.subject() != null) {
            throw new ConfigurationException("the registry has no subject \"" + subject + "\"");
        }
        if (reader == null && options.spec() == null) {
            throw unregistered(subject, "spec");
        }
        if (reader != null) {
            DataType type = AvroSchemas.typeOf(reader);
            if (type.getKind() != DataType.Kind.STRUCT) {
                return single(type, new AvroMessageDecoder(type, reader, registry, subject, ConversionRules.DEFAULT));
            }
            if (options.spec() == null) {
                return new ValuePart(type.getFields(), RowDecoders.avro(reader, registry, subject, rules()));
            }
        }
        return declared((spec, rules) -> RowDecoders.avro(spec, registry, subject, rules));
    }

    private KeyPart keyPart() {
        return switch (requireNonNullElse(options.keyFormat(), Format.TEXT)) {
            case TEXT -> new KeyPart(DataType.STRING, ValueDecoders.text());
            case INT -> new KeyPart(DataType.INT, ValueDecoders.int32());
            case LONG -> new KeyPart(DataType.LONG, ValueDecoders.int64());
            case BYTES -> new KeyPart(DataType.BYTES, ValueDecoders.bytes());
            case JSON -> {
                DataType type = requireNonNullElse(options.keyType(), DataType.JSON);
                yield new KeyPart(
                        type,
                        options.format() == MessageFormat.DEBEZIUM_JSON
                                ? DebeziumDecoder.keys(type, rules().notation())
                                : ValueDecoders.json(type));
            }
            case AVRO -> {
                String subject = topics.text() + "-key";
                Schema reader = options.keyType() == null ? registered(subject).orElse(null) : null;
                DataType type = Optional.ofNullable(reader)
                        .map(AvroSchemas::typeOf)
                        .or(() -> Optional.ofNullable(options.keyType()))
                        .orElseThrow(() -> unregistered(subject, "keyType"))
                        .withNullable(true);
                yield new KeyPart(
                        type,
                        SchemaHeaders.ofKeys(new AvroMessageDecoder(
                                type, reader, cluster.registry(), subject, ConversionRules.DEFAULT)));
            }
        };
    }

    private Optional<Schema> registered(String subject) {
        return topics.pattern() != null ? Optional.empty() : latest(subject);
    }

    private Optional<Schema> latest(String subject) {
        return cluster.registry().latest(subject).map(RegisteredSchema::schema);
    }

    private ConfigurationException unregistered(String subject, String option) {
        if (topics.pattern() != null) {
            return new ConfigurationException(
                    "the topics of a pattern may differ in their schemas, so give the option \"" + option + "\"");
        }
        return new ConfigurationException("the registry has no subject \"" + subject
                + "\"; register its schema, or give the option \"" + option + "\"");
    }
}
