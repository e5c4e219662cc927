package dev.stagecraft.internal.core.stored;

import dev.stagecraft.api.ConfigurationException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events for one partition of a shuffle that travel together. A single one is a message by itself. */
public final class ShuffleMessage {
    /** The most that a message takes beyond its events, and that each event takes beyond itself. */
    public static final int OVERHEAD = 8;

    private ShuffleMessage() {}

    public static byte[] write(List<byte[]> events) {
        if (events.size() == 1) {
            return events.get(0);
        }
        int bytes = events.stream().mapToInt(event -> event.length + OVERHEAD).sum();
        Packer out = Packer.versioned(StoredForm.EVENTS, bytes);
        return out.list(events, out::value).toBytes();
    }

    public static List<byte[]> read(byte[] message) {
        if (!StoredForm.EVENTS.starts(message)) {
            return List.of(message);
        }
        Unpacker in = Unpacker.versioned(StoredForm.EVENTS, message);
        return in.list(in::bytes);
    }

    /** How many events a message holds. One that is damaged counts as one, and fails in its turn. */
    public static int sizeOf(byte @Nullable [] message) {
        try {
            return message != null && StoredForm.EVENTS.starts(message)
                    ? (int) Math.max(1, Math.min(message.length, new Unpacker(message, 1).number()))
                    : 1;
        } catch (ConfigurationException e) {
            return 1;
        }
    }
}
