package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.ValueDecoder;
import org.jspecify.annotations.Nullable;

/** An event's key. One that came from a message keeps its bytes, and is decoded only if somebody reads it. */
public final class MessageKey {
    public static final MessageKey NONE = new MessageKey(null, null, null);

    private final byte @Nullable [] bytes;
    private final @Nullable ValueDecoder decoder;
    private volatile @Nullable Object value;

    private MessageKey(byte @Nullable [] bytes, @Nullable ValueDecoder decoder, @Nullable Object value) {
        this.bytes = bytes;
        this.decoder = decoder;
        this.value = value;
    }

    public static MessageKey of(@Nullable Object value) {
        return value == null ? NONE : new MessageKey(null, null, value);
    }

    public static MessageKey encoded(byte @Nullable [] bytes, ValueDecoder decoder) {
        return bytes == null ? NONE : new MessageKey(bytes, decoder, null);
    }

    /** The bytes of the source message's key; null once a stage has set another. */
    public byte @Nullable [] bytes() {
        return bytes;
    }

    public @Nullable Object value() {
        Object known = value;
        if (known == null && bytes != null && decoder != null) {
            try {
                known = decoder.decode(bytes);
            } catch (BadValueException e) {
                throw new BadValueException("the message's key does not fit its source's keyFormat: " + e.getMessage());
            }
            value = known;
        }
        return known;
    }

    /** Whether it is known, without decoding, to be this value. */
    boolean holds(@Nullable Object other) {
        return (value != null || bytes == null) && Values.equal(value, other);
    }
}
