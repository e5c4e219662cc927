package dev.stagecraft.internal.core.stored;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.formats.ValueDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** The whole of an event, as it crosses a shuffle, waits for its batch, or is remembered as a row of a table. */
public final class StoredEvents {
    /**
     * @param channel the input channel that it came by
     * @param watermark of that channel, just before the event; {@link Long#MIN_VALUE} if it does not say
     */
    public record Stored(RuntimeEvent event, String channel, long watermark) {}

    private static final List<RecordPosition.Counted> COUNTED = List.of(RecordPosition.Counted.values());
    private static final List<RowMark.Signal> SIGNALS = List.of(RowMark.Signal.values());

    private final EventSpec spec;
    private final DataType keyType;
    private final Function<String, ValueDecoder> keyDecoders;

    private final Map<String, ValueDecoder> decoders = new HashMap<>();

    /** Of the last event, which the next is mostly like. */
    private String lastTopic = "";

    private String lastChannel = "";
    private int lastLength;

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
        RowMark row = event.envelope().row();
        Packer out = row == null && watermark == Long.MIN_VALUE
                ? Packer.versioned(StoredForm.EVENT, lastLength)
                : Packer.versioned(row == null ? StoredForm.EVENT_WITH_WATERMARK : StoredForm.CHANGE, lastLength)
                        .number(watermark);
        pack(out.text(channel), event);
        if (row != null) {
            // A delete holds its row itself.
            RuntimeEvent before = event.isDelete() ? null : row.before();
            out.value(row.id())
                    .value(row.location())
                    .value(row.peer())
                    .number(SIGNALS.indexOf(row.signal()))
                    .value(before != null);
            if (before != null) {
                pack(out, before);
            }
        }
        byte[] bytes = out.toBytes();
        lastLength = bytes.length;
        return bytes;
    }

    public Stored read(byte[] bytes) {
        StoredForm form = StoredForm.EVENT.starts(bytes)
                ? StoredForm.EVENT
                : StoredForm.EVENT_WITH_WATERMARK.starts(bytes) ? StoredForm.EVENT_WITH_WATERMARK : StoredForm.CHANGE;
        Unpacker in = Unpacker.versioned(form, bytes);
        long watermark = form == StoredForm.EVENT ? Long.MIN_VALUE : in.number();
        String channel = in.text(lastChannel);
        lastChannel = channel;
        RuntimeEvent event = unpack(in);
        if (form == StoredForm.CHANGE) {
            RowMark row = new RowMark(in.bytes(), null, in.bytesOrNull(), in.bytesOrNull(), in.oneOf(SIGNALS));
            event = event.marked(Objects.equals(in.value(DataType.BOOLEAN), true) ? row.after(unpack(in)) : row);
        }
        return new Stored(event, channel, watermark);
    }

    /** Without its mark as a row. */
    public Packer pack(Packer out, RuntimeEvent event) {
        Envelope envelope = event.envelope();
        RecordPosition position = envelope.position();
        byte[] keyBytes = envelope.key().bytes();
        out.text(position.topic())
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
                .value(event);
    }

    public RuntimeEvent unpack(Unpacker in) {
        lastTopic = in.text(lastTopic);
        RecordPosition position =
                new RecordPosition(lastTopic, (int) in.number(), in.number(), in.number(), in.oneOf(COUNTED));
        byte[] keyBytes = in.bytesOrNull();
        Object keyValue = in.value(keyType);
        long count = in.number();
        List<Header> headers = count == 0 ? List.of() : new ArrayList<>();
        for (long left = count; left > 0; left--) {
            headers.add(Header.of(in.text(), in.bytesOrNull()));
        }
        MessageKey key = keyBytes == null
                ? MessageKey.of(keyValue)
                : MessageKey.encoded(
                        keyBytes,
                        decoders.computeIfAbsent(position.topic(), keyDecoders).given(headers));
        Envelope envelope = new Envelope(
                key,
                in.number(),
                List.copyOf(headers),
                position,
                in.number() == 1,
                (String) in.value(DataType.STRING),
                null);
        return new RuntimeEvent(spec, in.attributes(spec), envelope);
    }
}
