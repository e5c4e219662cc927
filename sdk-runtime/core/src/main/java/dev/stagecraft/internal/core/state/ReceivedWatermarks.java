package dev.stagecraft.internal.core.state;

import dev.stagecraft.internal.core.stored.StoredWatermark;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The last watermark from each task that feeds a shuffle. They are stored, since a sender tells each only once, and does not
 * know when its receiver restarts.
 */
public final class ReceivedWatermarks {
    private final ByteStore store;
    private final Map<String, Long> bySender = new HashMap<>();
    private long lowest;

    /** @param senders one that has not been heard yet holds time back */
    public ReceivedWatermarks(ByteStore store, List<String> senders) {
        this.store = store;
        for (String sender : senders) {
            byte[] stored = store.get(keyOf(sender));
            bySender.put(
                    sender,
                    stored == null
                            ? Long.MIN_VALUE
                            : StoredWatermark.read(stored).time());
        }
        this.lowest = Collections.min(bySender.values());
    }

    /** A sender that has restarted may know less than it has said. */
    public void add(byte[] message) {
        StoredWatermark watermark = StoredWatermark.read(message);
        if (watermark.time() > bySender.getOrDefault(watermark.sender(), Long.MIN_VALUE)) {
            bySender.put(watermark.sender(), watermark.time());
            store.put(keyOf(watermark.sender()), message);
            lowest = Collections.min(bySender.values());
        }
    }

    public long lowest() {
        return lowest;
    }

    private static byte[] keyOf(String sender) {
        return Region.WATERMARKS.key().text(sender).toBytes();
    }
}
