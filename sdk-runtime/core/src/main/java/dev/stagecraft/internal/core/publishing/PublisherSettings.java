package dev.stagecraft.internal.core.publishing;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.PublisherBuilder;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a stage has said about a publisher. Planning and running each build it in their own way. */
public abstract class PublisherSettings implements PublisherBuilder {
    final String topic;

    @Nullable
    String connection;

    @Nullable
    FormatChoice format;

    @Nullable
    URI schema;

    @Nullable
    String subject;

    @Nullable
    Expression value;

    @Nullable
    Expression key;

    @Nullable
    FormatChoice keyFormat;

    @Nullable
    URI keySchema;

    WhenAbsent whenAbsent = WhenAbsent.FAIL;
    ExtraFields extraFields = ExtraFields.WARN;
    boolean createTopic = true;

    @Nullable
    Integer partitions;

    @Nullable
    Integer replicationFactor;

    Map<String, String> topicConfig = Map.of();

    PublisherSettings(String topic) {
        this.topic = topic;
    }

    @Override
    public final PublisherBuilder connection(@Nullable String name) {
        connection = name;
        return this;
    }

    @Override
    public final PublisherBuilder format(@Nullable FormatChoice format) {
        this.format = format;
        return this;
    }

    @Override
    public final PublisherBuilder schema(@Nullable URI schema) {
        this.schema = schema;
        return this;
    }

    @Override
    public final PublisherBuilder subject(@Nullable String subject) {
        this.subject = subject;
        return this;
    }

    @Override
    public final PublisherBuilder value(@Nullable Expression value) {
        this.value = value;
        return this;
    }

    @Override
    public final PublisherBuilder key(@Nullable Expression key) {
        this.key = key;
        return this;
    }

    @Override
    public final PublisherBuilder keyFormat(@Nullable FormatChoice format) {
        keyFormat = format;
        return this;
    }

    @Override
    public final PublisherBuilder keySchema(@Nullable URI schema) {
        keySchema = schema;
        return this;
    }

    @Override
    public final PublisherBuilder whenAbsent(@Nullable WhenAbsent choice) {
        whenAbsent = requireNonNullElse(choice, WhenAbsent.FAIL);
        return this;
    }

    @Override
    public final PublisherBuilder extraFields(@Nullable ExtraFields choice) {
        extraFields = requireNonNullElse(choice, ExtraFields.WARN);
        return this;
    }

    @Override
    public final PublisherBuilder createTopic(boolean create) {
        createTopic = create;
        return this;
    }

    @Override
    public final PublisherBuilder partitions(@Nullable Integer partitions) {
        this.partitions = partitions;
        return this;
    }

    @Override
    public final PublisherBuilder replicationFactor(@Nullable Integer replicas) {
        replicationFactor = replicas;
        return this;
    }

    @Override
    public final PublisherBuilder topicConfig(Map<String, String> config) {
        topicConfig = Map.copyOf(config);
        return this;
    }

    final FormatChoice valueFormat() {
        return format != null ? format : (schema != null || subject != null) ? Format.AVRO : Format.JSON;
    }

    final MessagePart valuePart(DataType type, KafkaConnection target) {
        return new MessagePart(
                "value",
                topic,
                valueFormat(),
                type,
                schema,
                subject,
                target.serializerClass("value").orElse(null));
    }

    /** @param avroBefore whether the key was Avro where it came from */
    final MessagePart keyPart(DataType type, boolean avroBefore, KafkaConnection target) {
        String serializer = target.serializerClass("key").orElse(null);
        FormatChoice byType = switch (type.getKind()) {
            case STRING -> Format.TEXT;
            case INT -> Format.INT;
            case LONG -> Format.LONG;
            case BYTES -> Format.BYTES;
            default -> valueFormat() == Format.AVRO ? Format.AVRO : Format.JSON;
        };
        FormatChoice chosen = keyFormat != null
                ? keyFormat
                : keySchema != null && !(valueFormat() instanceof Format)
                        ? FormatChoice.of(valueFormat().getName())
                        : (keySchema != null || avroBefore || serializer != null) ? Format.AVRO : byType;
        return new MessagePart("key", topic, chosen, type, keySchema, null, serializer);
    }

    /** The expression whose value is sent, or null where it is the whole event. */
    final @Nullable Expression valueOf(StageContext stage) {
        if (value != null || valueFormat() == Format.JSON || MessagePart.hasSchema(valueFormat())) {
            return value;
        }
        EventSpec spec = stage.inputSpec();
        if (spec.getNoAttrs() != 1) {
            throw new ConfigurationException(
                    "the format %s holds one value; say which with the option \"value\"\nits input has: %s"
                            .formatted(valueFormat().getName(), spec));
        }
        return stage.compile(Names.backticked(spec.getAttr(0).getName()));
    }

    /** Whether a key that nobody touched may go out as it came in. */
    final boolean keepsKeyBytes(Shape input, PipelineServices services) {
        boolean otherRegistry =
                input.avroKey() && !services.outputConnection(connection).equals(services.inputConnection());
        return key == null && keyFormat == null && keySchema == null && !otherRegistry;
    }

    final MessagePart eventKeyPart(Shape input, KafkaConnection target) {
        return key == null ? keyPart(input.keyType(), input.avroKey(), target) : keyPart(key.getType(), false, target);
    }

    final TopicRequest topicRequest() {
        return new TopicRequest(TopicRequest.checkName(topic), partitions, replicationFactor, topicConfig);
    }
}
