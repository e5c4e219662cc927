package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.SchemaHeaders;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The topic of a {@code kafka} source, and the decoders of its messages. Safe for several threads.
 *
 * @param keyFormat where it is given every key is decoded, so that one in another format is a bad record here
 * @param schemaInHeader whether a header may hold the id of the value's schema
 */
public record TopicSource(
        StepDefinition definition,
        Shape shape,
        KafkaConnection connection,
        TopicNames topics,
        Function<String, RowDecoder> valuesByTopic,
        Function<String, ValueDecoder> keysByTopic,
        @Nullable FormatChoice keyFormat,
        FormatChoice format,
        boolean schemaInHeader,
        boolean dropsTombstones,
        RowKeys rowKeys)
        implements PlannedSource {
    /** The name of its topic, or else its pattern. */
    public String topic() {
        return topics.text();
    }

    public ValueDecoder keysOf(String topic) {
        return keysByTopic.apply(topic);
    }

    public SourceRecord recordOf(Message message, int partition, long offset) {
        return new Read(
                this, message, new RecordPosition(message.topic(), partition, offset, message.timestamp(), false));
    }

    /** Equal for two tables that can share a copy of the topic, which holds change data decoded. */
    public String keyForm() {
        return shape.changeData()
                ? format + " " + rowKeys.columns() + " " + shape.spec()
                : requireNonNullElse(keyFormat, Format.TEXT) + " " + shape.keyType();
    }

    /** The message's value, with its schema's id in front where a header holds that. */
    public byte @Nullable [] valueOf(Message message) {
        byte[] value = message.value();
        return value == null || !schemaInHeader
                ? value
                : SchemaHeaders.prefixed(value, message.headers(), SchemaHeaders.VALUE);
    }

    public List<Row> rowsOf(Message message) {
        byte[] key = message.key();
        boolean isFramed = key != null && schemaInHeader && shape.changeData();
        return rowsOf(
                message.topic(),
                isFramed ? SchemaHeaders.prefixed(requireNonNull(key), message.headers(), SchemaHeaders.KEY) : key,
                valueOf(message));
    }

    List<Row> rowsOf(String topic, byte @Nullable [] key, byte @Nullable [] value) {
        if (value == null) {
            Object[] unknown = new Object[shape.spec().getNoAttrs()];
            Arrays.fill(unknown, Absent.VALUE);
            return List.of(new Row(unknown, true));
        }
        try {
            Limit.checkRecordSize(value.length);
            return valuesByTopic.apply(topic).decode(value, key);
        } catch (BadValueException e) {
            throw e.getPath().isEmpty() ? new BadValueException("the message's value: " + e.getProblem()) : e;
        }
    }

    private record Read(TopicSource source, Message original, RecordPosition position) implements SourceRecord {
        @Override
        public MessageKey key() {
            return MessageKey.encoded(
                    original.key(), source.keysOf(original.topic()).given(original.headers()));
        }

        @Override
        public List<RuntimeEvent> events() {
            if (original.value() == null && source.dropsTombstones()) {
                return List.of();
            }
            MessageKey key = key();
            if (source.keyFormat() != null) {
                key.value();
            }
            return Rows.toEvents(source.shape().spec(), source.rowsOf(original), key, original.headers(), position);
        }
    }
}
