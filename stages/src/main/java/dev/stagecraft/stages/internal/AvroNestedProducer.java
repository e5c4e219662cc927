package dev.stagecraft.stages.internal;

import dev.stagecraft.api.Default;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.PublisherBuilder;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.WhenAbsent;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Attributes fill the schema's fields by name, at any depth: exactly, then by alias, then ignoring case. An attribute that
 * holds JSON text fills a record, an array or a map. The spec is checked against the schema before the run.
 *
 * <p>The schema is read and registered once. Messages are in Confluent's wire format, a delete becomes a tombstone, and
 * events pass on.
 */
@Stage(
        name = "avro-nested-producer",
        description = "Writes events to a Kafka topic as Avro of a given schema.",
        outputSpec = "*",
        options = AvroNestedProducer.Options.class,
        seesDeletes = true)
public final class AvroNestedProducer extends PublishingStage {
    /**
     * @param topic the topic to write
     * @param schema the file of the Avro schema, local or on HDFS
     * @param subject the registry subject whose latest schema is used where there is no file; by default {@code TOPIC-value}
     * @param connection the Kafka connection; by default the one that the pipeline reads, or its only one
     * @param key the message's key; by default the event's
     * @param keyFormat how the key is written. By default an untouched key keeps its bytes, and another has the format of its type.
     * @param keySchema the file of the key's Avro schema
     * @param whenAbsent what to write for a column that a change did not capture
     * @param extraFields what to do with attributes that the schema lacks
     * @param createTopic whether a missing topic is created
     * @param newTopic how it is created
     */
    public record Options(
            String topic,
            @Nullable URI schema,
            @Nullable String subject,
            @Nullable String connection,
            @Nullable Expression key,
            @Nullable FormatChoice keyFormat,
            @Nullable URI keySchema,
            @Default("fail") WhenAbsent whenAbsent,
            @Default("warn") ExtraFields extraFields,
            @Default("true") boolean createTopic,
            @Default("{}") NewTopicOptions newTopic) {}

    @Override
    PublisherBuilder describe(StageContext context) {
        Options options = context.options(Options.class);
        boolean unnamed = options.schema() == null && options.subject() == null;
        return options.newTopic()
                .applyTo(context.publisher(options.topic()))
                .schema(options.schema())
                .subject(unnamed ? options.topic() + "-value" : options.subject())
                .connection(options.connection())
                .key(options.key())
                .keyFormat(options.keyFormat())
                .keySchema(options.keySchema())
                .whenAbsent(options.whenAbsent())
                .extraFields(options.extraFields())
                .createTopic(options.createTopic());
    }
}
