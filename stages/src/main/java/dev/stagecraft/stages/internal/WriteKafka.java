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
 * A message has the event's time and headers, and a delete becomes a tombstone. Avro without a schema gets one derived
 * from the spec. Events pass on.
 */
@Stage(
        name = "write-kafka",
        description = "Writes events to a Kafka topic.",
        outputSpec = "*",
        options = WriteKafka.Options.class,
        seesDeletes = true)
public final class WriteKafka extends PublishingStage {
    /**
     * @param topic the topic to write
     * @param connection the Kafka connection; by default the one that the pipeline reads, or its only one
     * @param format how the value is written: json, avro, text, int, long, bytes or a plugin's format. By default JSON, or Avro where there is a schema or a subject
     * @param value what to write; by default all attributes
     * @param schema the file of the value's schema
     * @param subject the registry subject whose latest schema is used
     * @param key the message's key; by default the event's
     * @param keyFormat how the key is written. By default an untouched key keeps its bytes, and another has the format of its type.
     * @param keySchema the file of the key's schema
     * @param whenAbsent what to write for a column that a change did not capture
     * @param extraFields what to do with attributes that the schema lacks
     * @param createTopic whether a missing topic is created
     * @param newTopic how it is created
     */
    public record Options(
            String topic,
            @Nullable String connection,
            @Nullable FormatChoice format,
            @Nullable Expression value,
            @Nullable URI schema,
            @Nullable String subject,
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
        return options.newTopic()
                .applyTo(context.publisher(options.topic()))
                .connection(options.connection())
                .format(options.format())
                .value(options.value())
                .schema(options.schema())
                .subject(options.subject())
                .key(options.key())
                .keyFormat(options.keyFormat())
                .keySchema(options.keySchema())
                .whenAbsent(options.whenAbsent())
                .extraFields(options.extraFields())
                .createTopic(options.createTopic());
    }
}
