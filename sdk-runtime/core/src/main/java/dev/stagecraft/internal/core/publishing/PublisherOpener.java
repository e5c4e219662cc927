package dev.stagecraft.internal.core.publishing;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Publisher;
import dev.stagecraft.api.ValuePublisher;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.KeyRule;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RowIds;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.PartSerializer.Serialized;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import dev.stagecraft.internal.formats.avro.SchemaHeaders;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A publisher at work: building it creates its topic and registers its schema. */
public final class PublisherOpener extends PublisherSettings {
    /** What a publisher needs of the step that owns it. */
    public interface Owner {
        /** Where messages for this connection wait until their record has passed. */
        Consumer<Message> outboxFor(KafkaConnection connection);

        RuntimeEvent eventInHand();

        /** Shared by the instances of the step, so that each field is named once. */
        UndeclaredFields undeclaredFields(String topic, ExtraFields choice);
    }

    private final ProcessorContext stage;
    private final Shape input;
    private final PipelineServices services;
    private final Owner owner;

    public PublisherOpener(String topic, ProcessorContext stage, Shape input, PipelineServices services, Owner owner) {
        super(topic);
        this.stage = stage;
        this.input = input;
        this.services = services;
        this.owner = owner;
    }

    @Override
    public Publisher build() {
        Expression sent = valueOf(stage);
        KafkaConnection target = services.outputConnection(connection);
        Route route = new Route(
                target,
                valuePart(sent == null ? DataType.struct(stage.inputSpec()) : sent.getType(), target),
                eventKeyPart(input, target));
        KeyRule keyRule = key == null ? null : new KeyRule(key, input.keyType());
        boolean keepsKeyBytes = keepsKeyBytes(input, services);
        EventSpec spec = stage.inputSpec();
        return given -> {
            RuntimeEvent event = RuntimeEvent.of(given);
            if (!event.getSpec().equals(spec)) {
                throw new IllegalArgumentException(
                        "this publisher sends the stage's input events; for other values, use build(keyType, valueType)");
            }
            MessageKey messageKey = keyRule == null ? event.envelope().key() : keyRule.keyOf(event);
            if (event.getRowId() != null && messageKey.value() == null) {
                if (event.isDelete()) {
                    // The row was never sent.
                    return;
                }
                throw new BadValueException(
                        "_key", "it is null, so no tombstone could ever delete this row of a table");
            }
            byte[] kept = keepsKeyBytes ? messageKey.bytes() : null;
            Object content = event.isDelete() ? null : sent == null ? event : valueToSend(sent, event);
            route.send(
                    keyRule == null && isExtra(event)
                            ? keyOfExtra(event)
                            : kept != null ? new Serialized(kept, List.of()) : route.encodeKey(messageKey.value()),
                    kept != null,
                    content,
                    event.envelope());
        };
    }

    private static boolean isExtra(RuntimeEvent event) {
        byte[] id = event.getRowId();
        return id != null && RowIds.isExtra(id);
    }

    /** It shares its key with the first row that its stage gave, and compaction would keep only one of them. */
    private Serialized keyOfExtra(RuntimeEvent event) {
        if (keyFormat != null || keySchema != null) {
            throw new BadValueException(
                    "a stage gave several rows for one, and they share their key; give this step a key that tells them apart");
        }
        Map<String, @Nullable Object> parts = new LinkedHashMap<>();
        parts.put("key", event.getKey());
        parts.put("row", UUID.nameUUIDFromBytes(event.row().id()).toString());
        return new Serialized(Json.writeBytes(parts, WhenAbsent.FAIL), List.of());
    }

    @Override
    public ValuePublisher build(DataType keyType, DataType valueType) {
        KafkaConnection target = services.outputConnection(connection);
        Route route = new Route(target, valuePart(valueType, target), keyPart(keyType, false, target));
        Converter keys = Converters.to(keyType.withNullable(true));
        Converter values = Converters.to(valueType.withNullable(false), route.undeclared);
        return (sentKey, sentValue) -> route.send(
                route.encodeKey(keys.convert(ownCopy(sentKey))),
                false,
                sentValue == null ? null : values.convert(ownCopy(sentValue)),
                owner.eventInHand().envelope());
    }

    /** Bytes go into the message as they are, and the stage may use its array again. */
    private static @Nullable Object ownCopy(@Nullable Object value) {
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    private static Object valueToSend(Expression expression, Event event) {
        if (expression.readsAbsent(event)) {
            throw new BadValueException("the value " + expression + " reads a column that the change did not capture");
        }
        Object value = expression.evaluate(event);
        if (value == null) {
            throw new BadValueException("the value " + expression + " is null, which readers would take for a delete");
        }
        return value;
    }

    private static List<Header> headersOf(
            List<Header> inherited, boolean keyKept, @Nullable Serialized key, @Nullable Serialized value) {
        List<Header> ofKey = key == null ? List.of() : key.headers();
        List<Header> ofValue = value == null ? List.of() : value.headers();
        if (inherited.isEmpty() && ofKey.isEmpty()) {
            return ofValue;
        }
        List<Header> headers = new ArrayList<>(inherited);
        // These name a schema by the bytes that came in, so they would mislead a reader of anything encoded anew.
        headers.removeIf(header -> header.getName().equals(SchemaHeaders.VALUE)
                || (!keyKept && header.getName().equals(SchemaHeaders.KEY)));
        headers.addAll(ofKey);
        headers.addAll(ofValue);
        return List.copyOf(headers);
    }

    /** The way to one topic. It copies what it needs, since the stage may go on to change the builder. */
    private final class Route {
        private final String destination = topic;
        private final UndeclaredFields undeclared;
        private final MessagePart.Encoder valueEncoder;
        private final Supplier<MessagePart.Encoder> keyOpener;
        private final TopicLimits limits;
        private final Consumer<Message> outbox;
        private MessagePart.@Nullable Encoder keyEncoder;

        Route(KafkaConnection target, MessagePart valuePart, MessagePart keyPart) {
            Cluster cluster = services.surroundings().cluster(target);
            ExtraFields extras = extraFields;
            undeclared = owner.undeclaredFields(topic, extras);
            valueEncoder = valuePart.open(stage.resources(), services, cluster, whenAbsent, undeclared, extras);
            // Opened at first use, so that keys which keep their bytes register no schema.
            keyOpener = () -> keyPart.open(stage.resources(), services, cluster, WhenAbsent.FAIL, undeclared, extras);
            limits = services.openTopic(target, topicRequest(), createTopic);
            outbox = owner.outboxFor(target);
        }

        @Nullable
        Serialized encodeKey(@Nullable Object plainKey) {
            if (plainKey == null) {
                return null;
            }
            if (keyEncoder == null) {
                keyEncoder = keyOpener.get();
            }
            try {
                return keyEncoder.encode(plainKey);
            } catch (BadValueException e) {
                throw e.inField("_key");
            }
        }

        void send(@Nullable Serialized sentKey, boolean keyKept, @Nullable Object content, Envelope envelope) {
            if (content == null && sentKey == null) {
                throw new BadValueException("a delete needs a key to become a tombstone, and this one has none");
            }
            Serialized sentValue = content == null ? null : valueEncoder.encode(content);
            Message message = new Message(
                    destination,
                    sentKey == null ? null : sentKey.bytes(),
                    sentValue == null ? null : sentValue.bytes(),
                    headersOf(envelope.headers(), keyKept, sentKey, sentValue),
                    envelope.timeMillis());
            limits.check(message, stage.clock().millis());
            outbox.accept(message);
        }
    }
}
