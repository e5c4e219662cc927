package dev.stagecraft.internal.core.stored;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.formats.ValueDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The whole of an event, as it crosses a shuffle or waits for its batch. */
public final class StoredEvents {
    /**
     * @param channel the input channel that it came by
     * @param watermark of that channel, just before the event; {@link Long#MIN_VALUE} if it does not say
     */
    public record Stored(RuntimeEvent event, String channel, long watermark) {}

    private static final List<RecordPosition.Counted> COUNTED = List.of(RecordPosition.Counted.values());

    private final EventSpec spec;
    private final DataType keyType;
    private final Function<String, ValueDecoder> keyDecoders;

    /** @param keyDecoders by source topic, for keys that still have their bytes */
    public StoredEvents(Shape shape, Function<String, ValueDecoder> keyDecoders) {
        this.spec = shape.spec();
        this.keyType = shape.keyType();
        this.keyDecoders = keyDecoders;
    }

    public byte[] write(RuntimeEvent event, String channel) {
        return write(event, channel, Long.MIN_VALUE);
    }

    public byte[] write(RuntimeEvent event, String channel, long watermark) {
        Envelope envelope = event.envelope();
        RecordPosition position = envelope.position();
        byte[] keyBytes = envelope.key().bytes();
        Packer out = watermark == Long.MIN_VALUE
                ? Packer.versioned(StoredForm.EVENT)
                : Packer.versioned(StoredForm.EVENT_WITH_WATERMARK).number(watermark);
        out.text(channel)
                .text(position.topic())
                .number(position.partition())
                .number(position.offset())
                .number(position.timestamp())
                .number(COUNTED.indexOf(position.counted()))
                .value(keyBytes)
                .value(keyBytes == null ? envelope.key().value() : null)
                .number(envelope.headers().size());
        envelope.headers().forEach(header -> out.text(header.getName()).value(header.getValue()));
        return out.number(envelope.time())
                .number(envelope.delete() ? 1 : 0)
                .value(envelope.movedBy())
                .value(event)
                .toBytes();
    }

    public Stored read(byte[] bytes) {
        boolean plain = new Unpacker(bytes, 0).number() == StoredForm.EVENT.version;
        Unpacker in = Unpacker.versioned(plain ? StoredForm.EVENT : StoredForm.EVENT_WITH_WATERMARK, bytes);
        long watermark = plain ? Long.MIN_VALUE : in.number();
        String channel = in.text();
        RecordPosition position =
                new RecordPosition(in.text(), (int) in.number(), in.number(), in.number(), in.oneOf(COUNTED));
        byte[] keyBytes = (byte[]) in.value(DataType.BYTES);
        Object keyValue = in.value(keyType);
        List<Header> headers = new ArrayList<>();
        for (long left = in.number(); left > 0; left--) {
            headers.add(Header.of(in.text(), (byte[]) in.value(DataType.BYTES)));
        }
        MessageKey key = keyBytes == null
                ? MessageKey.of(keyValue)
                : MessageKey.encoded(
                        keyBytes, keyDecoders.apply(position.topic()).given(headers));
        Envelope envelope = new Envelope(
                key, in.number(), List.copyOf(headers), position, in.number() == 1, (String) in.value(DataType.STRING));
        return new Stored(new RuntimeEvent(spec, in.attributes(spec), envelope), channel, watermark);
    }
}
